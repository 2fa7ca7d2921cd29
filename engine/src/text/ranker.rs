//! Ranks the passages of texts that are in no index: an attachment, a web page, a session, a file that just changed.

use std::borrow::Cow;
use std::sync::Arc;

use super::rank::{Corpus, Holder, Postings, count_terms, rank};
use super::{Chunk, Chunking, Outline, Query, Ranking, analyse};
use crate::Result;
use crate::extract::{Document, PageAnchor};

/// One text, cut into chunks once and searched any number of times, each in linear time.
#[derive(Debug, Clone)]
pub struct Ranker<'a> {
    text: &'a str,
    outline: Outline<'a>,
    chunks: Arc<[Chunk]>,
}

impl<'a> Ranker<'a> {
    /// For a document, with chunks of the usual size.
    pub fn new(document: &'a Document) -> Self {
        Self::of_text(&document.text, document.pages.as_deref().unwrap_or_default(), Chunking::default())
    }

    /// For any text, which is read as Markdown. A passage is merged from up to three chunks.
    pub fn of_text(text: &'a str, pages: &[PageAnchor], chunking: Chunking) -> Self {
        let outline = Outline::new(text);
        let chunks = chunking.cut(text, &outline, pages);
        Self::of_chunks(text, outline, chunks)
    }

    pub(crate) fn of_chunks(text: &'a str, outline: Outline<'a>, chunks: Vec<Chunk>) -> Self {
        Self { text, outline, chunks: chunks.into() }
    }

    /// The best `limit` passages.
    pub fn search(&self, query: &Query, limit: usize) -> Ranking {
        // Only fetching a text can fail, and this one is at hand.
        rank_pooled(query, &[self.tally(query, &[])], limit, |_| Ok(self.text.into())).unwrap_or_default()
    }

    /// Counts the query's terms. Each of `labels`, such as a title, counts once in every chunk.
    pub fn tally(&self, query: &Query, labels: &[&str]) -> Tally {
        let mut base = vec![0u16; query.terms.len()];
        for label in labels {
            analyse(label, |token| query.place_of(token.id).into_iter().for_each(|term| base[term] += 1));
        }
        let mut tally = Tally { chunks: self.chunks.clone(), lengths: Vec::new(), counts: Vec::new() };
        let mut counts = base.clone();
        for (nth, chunk) in self.chunks.iter().enumerate() {
            counts.copy_from_slice(&base);
            tally.lengths.push(count_terms(self.text, &self.outline, chunk, |token| {
                if let Some(term) = query.place_of(token.id) {
                    counts[term] = counts[term].saturating_add(1);
                }
            }));
            let found = counts.iter().enumerate().filter(|(_, count)| **count > 0);
            tally.counts.extend(found.map(|(term, &count)| Count { nth: nth as u32, term: term as u16, count }));
        }
        tally
    }
}

#[derive(Debug, Clone)]
struct Count {
    nth: u32,
    term: u16,
    count: u16,
}

/// How often one query's terms occur in each chunk of one text. It is small, and does not hold the text.
#[derive(Debug, Clone)]
pub struct Tally {
    chunks: Arc<[Chunk]>,
    lengths: Vec<u16>,
    counts: Vec<Count>,
}

impl Tally {
    /// Whether the text has any of the query's terms. If not, it will never be asked for.
    pub fn has_match(&self) -> bool {
        !self.counts.is_empty()
    }

    /// Appends the text's chunks to each term's list, from slot `first` on. `average` is the mean length of a chunk.
    pub(crate) fn append_to(&self, postings: &mut [Arc<Postings>], first: usize, average: f32) {
        for &Count { nth, term, count } in &self.counts {
            let length = f32::from(self.lengths[nth as usize]) / average;
            Arc::make_mut(&mut postings[usize::from(term)]).push(first + nth as usize, count.into(), length);
        }
    }
}

/// Ranks many texts together, with pooled statistics. A passage's `document` is its text's place in `tallies`.
///
/// `text_of` gives the text that a tally was made from. It is asked once at most for each, and only for the best.
pub fn rank_pooled<'a>(
    query: &Query,
    tallies: &[Tally],
    limit: usize,
    text_of: impl FnMut(usize) -> Result<Cow<'a, str>>,
) -> Result<Ranking> {
    let mut starts = vec![0];
    tallies.iter().for_each(|tally| starts.push(starts[starts.len() - 1] + tally.chunks.len()));
    let total: u64 = tallies.iter().flat_map(|tally| &tally.lengths).map(|&length| u64::from(length)).sum();
    let mut postings: Vec<Arc<Postings>> = query.terms.iter().map(|_| Arc::default()).collect();
    for (tally, &first) in tallies.iter().zip(&starts) {
        tally.append_to(&mut postings, first, total.max(1) as f32 / starts[tallies.len()] as f32);
    }
    let mut pool = Pool { tallies, starts, texts: vec![None; tallies.len()], text_of };
    rank(&mut pool, query, &postings, limit)
}

struct Pool<'t, 'a, TextOf> {
    tallies: &'t [Tally],
    /// Each text's first slot, and then the number of slots.
    starts: Vec<usize>,
    texts: Vec<Option<Cow<'a, str>>>,
    text_of: TextOf,
}

impl<'a, TextOf: FnMut(usize) -> Result<Cow<'a, str>>> Corpus for Pool<'_, 'a, TextOf> {
    fn slots(&self) -> usize {
        self.starts[self.tallies.len()]
    }

    fn holder(&self, slot: usize) -> Holder {
        let document = self.starts.partition_point(|&start| start <= slot) - 1;
        Holder { document, slots: self.starts[document]..self.starts[document + 1], is_visible: true }
    }

    fn chunk(&mut self, document: usize, nth: usize) -> Result<(Chunk, String)> {
        let text = match &mut self.texts[document] {
            Some(text) => text,
            none => none.insert((self.text_of)(document)?),
        };
        let chunk = self.tallies[document].chunks[nth].clone();
        let slice = text.get(chunk.range.clone()).map(str::to_owned);
        let changed = || crate::Code::READ_FAILED.error("a source changed while it was searched. Try again.");
        Ok((chunk, slice.ok_or_else(changed)?))
    }
}
