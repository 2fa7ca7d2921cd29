//! A document's terms as rows for FTS5.
//!
//! FTS5 is smallest and fastest when it stores only row ids, but ranking needs to know how often a term occurs. So a
//! chunk's terms are dealt into a few rows by their counts, and the row id says which.

use std::ops::Range;
use std::path::Path;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::Document;
use crate::knowledge::draft::outline_of;
use crate::text::rank::count_terms;
use crate::text::{Chunk, Outline, Query, Ranker, Tally, TermId, Token, TokenKind, analyse};

/// The count that stands for each class of counts.
pub(super) const CLASS_COUNTS: [f32; 5] = [1.0, 2.0, 3.4, 6.2, 13.0];
/// Row ids that each chunk has to itself.
pub(super) const CLASSES: i64 = CLASS_COUNTS.len() as i64;
/// Letters of a word that is worth guessing.
const WORD_LENGTHS: Range<usize> = 4..25;
/// Bytes of a name such as `PostgreSQL` that is worth guessing whole. Longer identifiers are too many.
const LONGEST_NAME: usize = 12;

/// 1, 2, 3 to 4, 5 to 8, and more.
fn class_of(count: u32) -> usize {
    (count.next_power_of_two().ilog2() as usize).min(CLASS_COUNTS.len() - 1)
}

/// All that a document's terms depend on.
pub(in crate::knowledge) struct Searchable<'a> {
    text: &'a str,
    outline: Outline<'a>,
    pub(super) chunks: &'a [Chunk],
    /// What counts in every chunk: the title twice, and a file's name once.
    labels: Vec<&'a str>,
}

/// The words that the `words` table is known to have, or is about to be given.
#[derive(Default)]
pub(in crate::knowledge) struct SeenWords(Mutex<FxHashSet<TermId>>);

/// The index rows of some chunks in a row.
#[derive(Default)]
pub(in crate::knowledge) struct Rows {
    /// Every row's terms, with a space after each.
    terms: String,
    /// Where each row ends in `terms`. Each chunk has one for each class, which may be empty.
    ends: Vec<usize>,
    pub(super) lengths: Vec<u16>,
    pub(super) new_words: Vec<String>,
}

impl Rows {
    /// The rows that have terms, each with its row id less that of the first chunk's first row.
    pub(super) fn iter(&self) -> impl Iterator<Item = (i64, &str)> {
        let starts = std::iter::once(&0).chain(&self.ends);
        (0..).zip(starts.zip(&self.ends).map(|(&start, &end)| &self.terms[start..end])).filter(|row| !row.1.is_empty())
    }
}

/// The distinct terms of one chunk.
#[derive(Default, Clone)]
struct Counter {
    places: FxHashMap<TermId, u32>,
    terms: Vec<Counted>,
    spellings: String,
}

#[derive(Clone)]
struct Counted {
    id: TermId,
    count: u32,
    is_word: bool,
    /// With the space after it.
    spelling: Range<usize>,
}

impl Counter {
    #[inline]
    fn count(&mut self, token: &Token) {
        let place = *self.places.entry(token.id).or_insert_with(|| {
            let start = self.spellings.len();
            token.spell(&mut self.spellings);
            self.spellings.push(' ');
            let is_name = token.kind == TokenKind::Whole && token.range.len() <= LONGEST_NAME;
            let is_word = is_name || matches!(token.kind, TokenKind::Stem | TokenKind::Exact);
            self.terms.push(Counted { id: token.id, count: 0, is_word, spelling: start..self.spellings.len() });
            self.terms.len() as u32 - 1
        });
        self.terms[place as usize].count += 1;
    }

    /// Starts again from `base`, keeping the memory.
    fn reset(&mut self, base: &Counter) {
        self.places.clear();
        self.places.extend(&base.places);
        self.terms.clone_from(&base.terms);
        self.spellings.clone_from(&base.spellings);
    }
}

impl<'a> Searchable<'a> {
    pub fn new(source: &'a str, title: &'a str, document: &'a Document, chunks: &'a [Chunk]) -> Self {
        let path = Path::new(source);
        let is_titled_file = path.is_absolute() && path.file_name().is_some_and(|name| name != title);
        let name = path.file_stem().and_then(|stem| stem.to_str()).filter(|_| is_titled_file);
        Self {
            text: &document.text,
            outline: outline_of(source, &document.format, &document.text),
            chunks,
            labels: [title, title].into_iter().chain(name).collect(),
        }
    }

    /// The counts of a query's terms, as the index would give them.
    pub fn tally(self, query: &Query) -> Tally {
        Ranker::of_chunks(self.text, self.outline, self.chunks.to_vec()).tally(query, &self.labels)
    }

    /// The rows of all its chunks.
    pub fn rows(&self, seen: &SeenWords) -> Rows {
        self.rows_of(self.chunks, seen)
    }

    pub(super) fn rows_of(&self, chunks: &[Chunk], seen: &SeenWords) -> Rows {
        let mut base = Counter::default();
        self.labels.iter().for_each(|label| analyse(label, |token| base.count(&token)));
        let mut counter = Counter::default();
        counter.places.reserve(if chunks.len() > 1 { 1024 } else { 128 });
        let mut rows = Rows::default();
        let mut classes: [String; CLASS_COUNTS.len()] = Default::default();
        for chunk in chunks {
            counter.reset(&base);
            rows.lengths.push(count_terms(self.text, &self.outline, chunk, |token| counter.count(token)));
            for term in &counter.terms {
                classes[class_of(term.count)].push_str(&counter.spellings[term.spelling.clone()]);
            }
            for class in &mut classes {
                rows.terms.push_str(class);
                rows.ends.push(rows.terms.len());
                class.clear();
            }
            let mut seen = seen.0.lock();
            let new = counter.terms.iter().filter(|term| term.is_word && seen.insert(term.id));
            let words = new.map(|term| counter.spellings[term.spelling.clone()].trim_end());
            let guessable = |word: &&str| WORD_LENGTHS.contains(&word.len()) && word.chars().all(char::is_alphabetic);
            rows.new_words.extend(words.filter(guessable).map(str::to_owned));
        }
        rows
    }
}
