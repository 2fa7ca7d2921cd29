//! `kb_search`: one ranking over all documents, in which no hit shows text that its file no longer has.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::disk::Freshness;
use super::draft::Draft;
use super::index::Snapshot;
use super::list::Allowed;
use super::paths::Viewpoint;
use super::record::{Record, damaged};
use super::{KbKind, Knowledge, SHOWN_BYTES, body};
use crate::citations::Shown;
use crate::extract::PageUnit;
use crate::text::rank::{Corpus, Holder, Postings, rank};
use crate::text::{Chunk, Passage, Query, Ranking, Tally, TokenKind, utf16_ranges};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// Unknown words of one query that are guessed at.
const MAX_GUESSED_WORDS: usize = 6;
/// Bytes that the labels around a hit take, besides its path and title.
const LABEL_BYTES: usize = 130;

/// What to look for.
#[apply(wire)]
#[derive(Default)]
pub struct KbSearchRequest {
    /// Words, a question, or phrases in double quotes.
    pub query: String,
    /// Other wordings of it.
    pub alternatives: Option<Vec<String>>,
    /// The most hits.
    pub limit: u32,
    /// Only this kind.
    pub kind: Option<KbKind>,
    /// Only this folder, or paths that start so.
    pub path: Option<String>,
    /// Words or phrases that a hit must not hold.
    pub exclude: Option<Vec<String>>,
    /// Whether the caller gets the value itself, and not the text that is made of it for the model.
    pub sees_value: Option<bool>,
    /// Whether hits get their `matches`.
    pub highlight: Option<bool>,
}

/// One passage that was found.
#[apply(wire)]
pub struct KbHit {
    /// What its document is.
    pub kind: KbKind,
    /// As the caller sees it.
    pub path: String,
    /// Its document's title.
    pub title: String,
    /// A clip's address.
    pub url: Option<String>,
    /// Counted from 1.
    pub start_line: u32,
    /// Included.
    pub end_line: u32,
    /// The page, slide or sheet that it lies on.
    pub page: Option<u32>,
    /// Which of those that is.
    pub page_unit: Option<PageUnit>,
    /// The sheet's name.
    pub sheet: Option<String>,
    /// How to cite it: `notes/deploy.md:40-52`, or `report.pdf p.3`.
    pub citation: String,
    /// An exact slice of those lines.
    pub text: String,
    /// Where the query's words are in `text`: starts and ends in UTF-16 code units. Empty unless asked for.
    pub matches: Vec<[u32; 2]>,
    /// Higher is better. Comparable within one result only.
    pub score: f32,
    /// Set if the file is gone, so that this is the text that it last had.
    pub missing: Option<bool>,
}

/// A word of the query that no document has.
#[apply(wire)]
pub struct KbGuess {
    /// As it was typed.
    pub word: String,
    /// The stems that were searched for in its place.
    pub tried: Vec<String>,
}

/// The answer to a search.
#[apply(wire)]
#[derive(Default)]
pub struct KbSearchResult {
    /// Best first.
    pub hits: Vec<KbHit>,
    /// How many of them fit into the model's text.
    pub shown: u32,
    /// Whether even the best has only a small part of the query.
    pub weak: bool,
    /// Whether a quoted phrase is nowhere, so that its words were ranked instead.
    pub phrase_not_found: bool,
    /// The words that were guessed at.
    pub guesses: Vec<KbGuess>,
    /// How many documents the knowledge base has.
    pub searched: u32,
}

impl Knowledge {
    /// Finds the best passages. It never waits for a write.
    pub fn search(self: &Arc<Self>, request: &KbSearchRequest, call: &Call) -> Result<KbSearchResult> {
        let viewpoint = Viewpoint::of(call);
        loop {
            let result = self.database.read(|connection| {
                let Some(snapshot) = self.snapshots.get(connection)? else { return Ok(None) };
                let allowed = self.allowed(connection, &viewpoint, request.path.as_deref())?;
                let (opened, changed) = Default::default();
                let mut shelf =
                    Shelf { connection, snapshot: &snapshot, call, kind: request.kind, allowed, opened, changed };
                let result = self.search_shelf(&mut shelf, request, &viewpoint)?;
                self.catch_up(
                    shelf.opened.into_values().filter_map(|one| Some((one.record, one.freshness?))).collect(),
                );
                Ok(Some(result))
            })?;
            match result {
                Some(result) => return Ok(result),
                // An edit first rebuilds an index that an earlier release made.
                None => self.edit(&call.cancel, |_| Ok(()))?,
            }
        }
    }

    fn search_shelf(
        &self,
        shelf: &mut Shelf,
        request: &KbSearchRequest,
        viewpoint: &Viewpoint,
    ) -> Result<KbSearchResult> {
        let parse = |keep_stop_words| {
            let wordings = std::iter::once(&request.query).chain(request.alternatives.iter().flatten());
            Query::fused(wordings.map(String::as_str), keep_stop_words)
                .excluding(request.exclude.as_deref().unwrap_or_default())
        };
        let mut query = parse(false);
        let mut guesses = shelf.guess(&mut query)?;
        let mut ranking = self.rank_fresh(shelf, &query, request.limit as usize)?;
        if ranking.passages.is_empty() && query.dropped_fillers {
            (query, guesses) = (parse(true), Vec::new());
            ranking = Ranking { weak: true, ..self.rank_fresh(shelf, &query, request.limit as usize)? };
        }

        let mut result = KbSearchResult {
            weak: ranking.weak && !ranking.passages.is_empty(),
            phrase_not_found: ranking.phrase_not_found,
            guesses,
            searched: shelf.snapshot.placements.len() as u32,
            ..KbSearchResult::default()
        };
        let (mut receipts, mut bytes) = (Vec::new(), 0);
        let records = self.receipts.records_for(&shelf.call.caller);
        for passage in ranking.passages {
            let (mut hit, receipt) = shelf.hit(passage, viewpoint, records)?;
            if request.highlight == Some(true) {
                hit.matches = utf16_ranges(&hit.text, &query.matches(&hit.text));
            }
            bytes += hit.text.len() + hit.citation.len() + hit.title.len() + LABEL_BYTES;
            result.shown += u32::from(bytes <= SHOWN_BYTES);
            receipts.extend(receipt.filter(|_| bytes <= SHOWN_BYTES || request.sees_value == Some(true)));
            result.hits.push(hit);
        }
        self.receipts.record(&shelf.call.caller, receipts);
        Ok(result)
    }

    /// Ranks, compares the hits' files with the disk, and ranks again with the new text of those that changed.
    fn rank_fresh(&self, shelf: &mut Shelf, query: &Query, limit: usize) -> Result<Ranking> {
        let stored = query.terms.iter().map(|term| shelf.snapshot.postings(shelf.connection, &term.spelling));
        let mut postings: Vec<Arc<Postings>> = stored.collect::<Result<_>>()?;
        let mut counted = 0;
        loop {
            for (place, slots) in &shelf.changed[counted..] {
                if let Some(tally) = shelf.tally(*place, query) {
                    tally.append_to(&mut postings, slots.start, shelf.snapshot.average_length);
                }
            }
            counted = shelf.changed.len();
            let ranking = rank(shelf, query, &postings, limit)?;
            let mut is_true = true;
            for passage in &ranking.passages {
                is_true &= shelf.verify(self, passage.document)?;
            }
            if is_true {
                return Ok(ranking);
            }
        }
    }
}

/// A document that the ranking has looked into.
struct Opened {
    record: Record,
    chunks: Vec<Chunk>,
    /// `None` until it is among the hits.
    freshness: Option<Freshness>,
}

impl Opened {
    fn new_text(&self) -> Option<&Draft> {
        match &self.freshness {
            Some(Freshness::Changed(draft)) => Some(draft),
            _ => None,
        }
    }
}

/// The documents of one search, named by their places in the snapshot.
struct Shelf<'a> {
    connection: &'a Connection,
    snapshot: &'a Snapshot,
    call: &'a Call,
    kind: Option<KbKind>,
    allowed: Allowed,
    opened: FxHashMap<usize, Opened>,
    /// The files that have changed, each with the slots of its new chunks, which follow the snapshot's.
    changed: Vec<(usize, Range<usize>)>,
}

impl Corpus for Shelf<'_> {
    fn slots(&self) -> usize {
        self.changed.last().map_or(self.snapshot.slots(), |(_, slots)| slots.end)
    }

    fn holder(&self, slot: usize) -> Holder {
        if let Some((place, slots)) = self.changed.iter().find(|(_, slots)| slots.contains(&slot)) {
            return Holder { document: *place, slots: slots.clone(), is_visible: true };
        }
        let place = self.snapshot.placements.partition_point(|placement| placement.slots.end <= slot);
        let placement = &self.snapshot.placements[place];
        let is_visible = self.kind.is_none_or(|kind| kind == placement.kind) && self.allowed.has(placement.id);
        Holder { document: place, slots: placement.slots.clone(), is_visible }
    }

    fn chunk(&mut self, place: usize, nth: usize) -> Result<(Chunk, String)> {
        self.call.check()?;
        let connection = self.connection;
        let opened = self.open(place)?;
        if let Some(Draft { chunks, document, .. }) = opened.new_text() {
            return Ok((chunks[nth].clone(), document.text[chunks[nth].range.clone()].into()));
        }
        let chunk = opened.chunks.get(nth).ok_or_else(|| damaged("an index that does not match its text"))?;
        Ok((chunk.clone(), body::read(connection, opened.record.id, chunk.range.clone())?))
    }
}

impl Shelf<'_> {
    fn open(&mut self, place: usize) -> Result<&mut Opened> {
        Ok(match self.opened.entry(place) {
            Entry::Occupied(opened) => opened.into_mut(),
            Entry::Vacant(vacant) => {
                let id = self.snapshot.placements[place].id;
                let record =
                    Record::with_id(self.connection, id)?.ok_or_else(|| damaged("an index of a lost document"))?;
                vacant.insert(Opened { record, chunks: body::chunks(self.connection, id)?, freshness: None })
            }
        })
    }

    /// Says whether a document was ranked by the text that it has now. If not, it will be next time.
    fn verify(&mut self, knowledge: &Knowledge, place: usize) -> Result<bool> {
        let (call, first_slot) = (self.call, self.slots());
        let opened = self.open(place)?;
        if opened.freshness.is_some() {
            return Ok(true);
        }
        let id = opened.record.id;
        match opened.freshness.insert(knowledge.freshness(&opened.record, call)?) {
            Freshness::Current | Freshness::Touched(_) | Freshness::Missing => return Ok(true),
            Freshness::Refused(_) => {}
            Freshness::Changed(draft) => {
                let slots = first_slot..first_slot + draft.chunks.len();
                self.changed.push((place, slots));
            }
        }
        self.allowed.never.insert(id);
        Ok(false)
    }

    fn tally(&self, place: usize, query: &Query) -> Option<Tally> {
        Some(self.opened.get(&place)?.new_text()?.searchable().tally(query))
    }

    /// Adds stand-ins for the words that no document has.
    fn guess(&self, query: &mut Query) -> Result<Vec<KbGuess>> {
        let (mut guesses, mut asked) = (Vec::new(), 0);
        for (place, term) in query.terms.clone().into_iter().enumerate() {
            let is_word = matches!(term.kind, TokenKind::Stem | TokenKind::Whole);
            if !is_word
                || asked == MAX_GUESSED_WORDS
                || self.snapshot.postings(self.connection, &term.spelling)?.len() > 0
            {
                continue;
            }
            asked += 1;
            let tried = self.snapshot.guesses(self.connection, &term.typed.replace('_', ""))?;
            tried.iter().for_each(|guess| query.add_guess(place, guess));
            guesses.extend((!tried.is_empty()).then_some(KbGuess { word: term.typed, tried }));
        }
        Ok(guesses)
    }

    fn hit(&mut self, passage: Passage, viewpoint: &Viewpoint, with_receipt: bool) -> Result<(KbHit, Option<Shown>)> {
        let Passage { document, start_line, end_line, text, score, .. } = passage;
        let connection = self.connection;
        let opened = self.open(document)?;
        let stored;
        let (record, details) = match opened.new_text() {
            Some(draft) => (opened.record.revised(draft), &draft.document),
            None => {
                stored = opened.record.details(connection)?;
                (opened.record.clone(), &stored)
            }
        };
        let receipt = with_receipt.then(|| record.receipt(viewpoint, details, start_line..=end_line, &text));
        let (path, anchor) = (viewpoint.path_of(&record.source), details.page_at(start_line));
        let citation = match (anchor, details.page_unit) {
            (Some(anchor), Some(PageUnit::Page)) => format!("{path} p.{}", anchor.page),
            _ if start_line == end_line => format!("{path}:{start_line}"),
            _ => format!("{path}:{start_line}-{end_line}"),
        };
        let hit = KbHit {
            kind: record.kind,
            path,
            url: record.url(),
            title: record.title,
            start_line,
            end_line,
            page: anchor.map(|anchor| anchor.page),
            page_unit: anchor.and(details.page_unit),
            sheet: anchor.and_then(|anchor| anchor.name.clone()),
            citation,
            matches: Vec::new(),
            text,
            score,
            missing: matches!(opened.freshness, Some(Freshness::Missing)).then_some(true),
        };
        Ok((hit, receipt))
    }
}
