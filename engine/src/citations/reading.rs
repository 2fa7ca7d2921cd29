//! All that a session was shown of one version of a source, joined so that a quotation may span passages.

use std::ops::{Range, RangeInclusive};

use super::find::Place;
use super::receipts::Passage;
use crate::extract::PageAnchor;
use crate::text::count_breaks;

/// Passages are cut at blank lines, so this many lines between two, or beside one, count as shown.
const SLACK_LINES: u32 = 2;
/// Stands for text that was not shown. Only an ellipsis reaches across it.
const UNSEEN: &str = "\n\u{fffc}\n";
/// How much of what surrounds the marked words is kept with them, in bytes on each side.
const CONTEXT_BYTES: usize = 300;
/// The most of a cited place that is kept when nothing in it is marked, in bytes.
const EXCERPT_BYTES: usize = 1500;

#[derive(Debug, Default)]
pub struct Reading {
    pub text: String,
    pieces: Vec<Piece>,
    /// In order.
    pages: Vec<PageAnchor>,
}

/// What one passage added to the text.
#[derive(Debug)]
struct Piece {
    bytes: Range<usize>,
    /// Its last line is the one on which its text ends, even if that is empty.
    lines: RangeInclusive<u32>,
    shown_at: i64,
    /// Whether it goes on from the piece before it.
    continues: bool,
}

impl Reading {
    /// `is_paged` says that passages may be cut anywhere, so two that meet on one line have nothing between them.
    pub fn new(mut passages: Vec<Passage>, is_paged: bool) -> Self {
        passages.sort_by_key(|passage| (passage.start_line, passage.shown_at));
        let mut reading = Self::default();
        for passage in passages {
            reading.add(&passage, is_paged);
            reading.pages.extend(passage.pages);
        }
        reading.pages.sort_by_key(|anchor| (anchor.start_line, anchor.page));
        reading.pages.dedup();
        reading
    }

    fn add(&mut self, passage: &Passage, is_paged: bool) {
        let (mut text, mut line) = (passage.text.as_str(), passage.start_line);
        let mut continues = true;
        match self.pieces.last().map(|last| *last.lines.end()) {
            None => continues = false,
            Some(last) if line > last && line - last <= SLACK_LINES + 1 => {
                self.text += &"\n".repeat((line - last) as usize)
            }
            Some(last) => match self.overlap(passage) {
                Some(length) if length >= text.len() => return,
                Some(length) => (text, line) = (&text[length..], last),
                None if line == last => self.text += if is_paged || self.text.ends_with('\n') { "" } else { " " },
                None => {
                    self.text += UNSEEN;
                    continues = false;
                }
            },
        }
        let bytes = self.text.len()..self.text.len() + text.len();
        let lines = line..=line.saturating_add(count_breaks(text));
        self.pieces.push(Piece { bytes, lines, shown_at: passage.shown_at, continues });
        self.text += text;
    }

    /// How many of the passage's first bytes the text already ends with, or holds.
    fn overlap(&self, passage: &Passage) -> Option<usize> {
        let last = self.pieces.last()?;
        let lines_back = last.lines.end().checked_sub(passage.start_line)? as usize;
        let floor = self.stretch(last.bytes.start).start;
        let line_start =
            self.text[floor..].rmatch_indices('\n').nth(lines_back).map_or(floor, |(at, _)| floor + at + 1);
        let tail = &self.text[line_start..];
        let head = passage.text.split_inclusive('\n').next()?;
        let head = &head[..head.floor_char_boundary(24)];
        let first_line = tail.split_inclusive('\n').next()?;
        let starts = first_line.match_indices(head).map(|(at, _)| at).chain([0]);
        let mut rests = starts.take(64).map(|at| &tail[at..]);
        rests.find(|rest| rest.starts_with(&passage.text) || passage.text.starts_with(rest)).map(str::len)
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn has_pages(&self) -> bool {
        !self.pages.is_empty()
    }

    fn index_at(&self, byte: usize) -> usize {
        self.pieces.partition_point(|piece| piece.bytes.start <= byte).saturating_sub(1)
    }

    /// The bytes around `byte` that were shown without a gap.
    fn stretch(&self, byte: usize) -> Range<usize> {
        let (earlier, later) = self.pieces.split_at(self.index_at(byte) + 1);
        let start = earlier.iter().rfind(|piece| !piece.continues).map_or(0, |piece| piece.bytes.start);
        let next = later.iter().find(|piece| !piece.continues);
        start..next.map_or(self.text.len(), |piece| piece.bytes.start - UNSEEN.len())
    }

    pub fn shown_at(&self, byte: usize) -> i64 {
        self.pieces[self.index_at(byte)].shown_at
    }

    /// The document's lines that these bytes of the text lie on.
    pub fn lines_of(&self, bytes: &Range<usize>) -> RangeInclusive<u32> {
        let line_at = |byte: usize| {
            let piece = &self.pieces[self.index_at(byte)];
            piece.lines.start().saturating_add(count_breaks(&self.text[piece.bytes.start..byte]))
        };
        line_at(bytes.start)..=line_at(self.text.floor_char_boundary(bytes.end.saturating_sub(1)).max(bytes.start))
    }

    pub fn page_of(&self, line: u32) -> Option<u32> {
        self.pages[..self.pages.partition_point(|anchor| anchor.start_line <= line)].last().map(|anchor| anchor.page)
    }

    /// Whether any of these bytes lie at `place`.
    pub fn lies_at(&self, bytes: &Range<usize>, place: &Place) -> bool {
        let lines = self.lines_of(bytes);
        let page = |line: &u32| self.page_of(*line).unwrap_or(0);
        let meets = |cited: &[RangeInclusive<u32>], found: RangeInclusive<u32>| {
            cited.is_empty() || cited.iter().any(|range| range.start() <= found.end() && found.start() <= range.end())
        };
        meets(&place.pages, page(lines.start())..=page(lines.end())) && meets(&place.lines, lines)
    }

    /// Whether `place` was shown: all of its lines, give or take blank ones, and something of each range of pages.
    pub fn shows(&self, place: &Place) -> bool {
        let shows_pages = |pages: &RangeInclusive<u32>| !self.on_pages(pages).is_empty();
        let shows_lines = |lines: &RangeInclusive<u32>| {
            let shown = self.on_lines(lines);
            let ends = shown.first().zip(shown.last()).filter(|(a, b)| self.stretch(a.start) == self.stretch(b.start));
            ends.map(|(first, last)| self.lines_of(&(first.start..last.end))).is_some_and(|shown| {
                shown.start().saturating_sub(SLACK_LINES) <= *lines.start()
                    && shown.end().saturating_add(SLACK_LINES) >= *lines.end()
            })
        };
        let agrees = place.pages.is_empty() || self.at(place).iter().any(|bytes| self.lies_at(bytes, place));
        place.lines.iter().all(shows_lines) && place.pages.iter().all(shows_pages) && agrees
    }

    /// The bytes that were shown of `place`, or all of them if it is empty.
    pub fn at(&self, place: &Place) -> Vec<Range<usize>> {
        match (&place.lines[..], &place.pages[..]) {
            ([], []) => self.pieces.iter().map(|piece| piece.bytes.clone()).collect(),
            ([], pages) => pages.iter().flat_map(|pages| self.on_pages(pages)).collect(),
            (lines, _) => lines.iter().flat_map(|lines| self.on_lines(lines)).collect(),
        }
    }

    fn on_pages(&self, pages: &RangeInclusive<u32>) -> Vec<Range<usize>> {
        let anchors = self.pages.iter().enumerate().filter(|(_, anchor)| pages.contains(&anchor.page));
        let lines = anchors.map(|(index, anchor)| {
            anchor.start_line..=self.pages.get(index + 1).map_or(u32::MAX, |next| next.start_line.saturating_sub(1))
        });
        lines.flat_map(|lines| self.on_lines(&lines)).collect()
    }

    fn on_lines(&self, lines: &RangeInclusive<u32>) -> Vec<Range<usize>> {
        let part = |piece: &Piece| {
            let first = lines.start().max(piece.lines.start()) - piece.lines.start();
            let last =
                lines.end().min(piece.lines.end()).checked_sub(*piece.lines.start()).filter(|&last| last >= first)?;
            let breaks = memchr::memchr_iter(b'\n', &self.text.as_bytes()[piece.bytes.clone()]);
            let mut starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).map(|at| piece.bytes.start + at);
            let start = starts.nth(first as usize)?;
            Some(start..starts.nth((last - first) as usize).unwrap_or(piece.bytes.end))
                .filter(|bytes| !bytes.is_empty())
        };
        self.pieces.iter().filter_map(part).collect()
    }

    /// What was shown closest to a place that was not.
    pub fn closest_to(&self, place: &Place) -> Range<usize> {
        let distance = |piece: &&Piece| match (place.lines.first(), place.pages.first()) {
            (Some(lines), _) => lines.start().abs_diff(*lines.start().clamp(piece.lines.start(), piece.lines.end())),
            (None, Some(pages)) => pages.start().abs_diff(self.page_of(*piece.lines.start()).unwrap_or(0)),
            (None, None) => 0,
        };
        self.pieces.iter().min_by_key(distance).map_or(0..0, |piece| piece.bytes.clone())
    }

    /// The bytes to keep around marked ones: whole lines where they are short enough, and no gap at either end.
    pub fn around(&self, marked: &Range<usize>) -> Range<usize> {
        let floor = self.stretch(marked.start).start.max(marked.start.saturating_sub(CONTEXT_BYTES));
        let ceiling = self.stretch(marked.end.saturating_sub(1)).end.clamp(marked.end, marked.end + CONTEXT_BYTES);
        let (start, end) = (self.text.ceil_char_boundary(floor), self.text.floor_char_boundary(ceiling));
        let is_cut = (marked.start - floor == CONTEXT_BYTES, ceiling - marked.end == CONTEXT_BYTES);
        let first_break = self.text[start..marked.start].find('\n').filter(|_| is_cut.0);
        let last_break = self.text[marked.end..end].rfind('\n').filter(|_| is_cut.1);
        first_break.map_or(start, |at| start + at + 1)..last_break.map_or(end, |at| marked.end + at)
    }

    /// The first of these bytes, as far as an excerpt and the stretch go, less the white space at the end.
    pub fn opening(&self, bytes: &Range<usize>) -> Range<usize> {
        let end = bytes.end.min(self.stretch(bytes.start).end).clamp(bytes.start, bytes.start + EXCERPT_BYTES);
        bytes.start..bytes.start + self.text[bytes.start..self.text.floor_char_boundary(end)].trim_end().len()
    }
}
