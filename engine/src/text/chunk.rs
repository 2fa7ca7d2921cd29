//! Cuts a text into the overlapping pieces that are scored: whole lines, broken at headings and pages.

use std::ops::Range;

use super::Outline;
use crate::extract::PageAnchor;

/// A piece of a text that neither starts nor ends with a blank line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk {
    /// Its bytes.
    pub range: Range<usize>,
    /// The line that it starts on, counted from 1.
    pub start_line: u32,
}

/// How large chunks are, in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chunking {
    /// The most that one holds.
    pub size: usize,
    /// The most that one repeats of the one before.
    pub overlap: usize,
}

impl Default for Chunking {
    fn default() -> Self {
        Self { size: 800, overlap: 120 }
    }
}

/// A line that is not blank, or a sentence of a line that is too long for a chunk.
struct Unit {
    chunk: Chunk,
    /// Characters of the text before its start and its end.
    characters: Range<usize>,
}

impl Chunking {
    /// The chunks of `text`, in order. Together they hold all of it but blank lines, and none crosses a page.
    pub fn cut(self, text: &str, outline: &Outline, pages: &[PageAnchor]) -> Vec<Chunk> {
        let mut cutter = Cutter { chunking: self, open: Vec::new(), chunks: Vec::new() };
        let (mut headings, mut pages) = (outline.starts().peekable(), pages.iter().peekable());
        let (mut start, mut characters) = (0, 0);
        for (line, start_line) in text.split('\n').zip(1..) {
            let is_heading = headings.next_if_eq(&start).is_some();
            let is_page = std::iter::from_fn(|| pages.next_if(|page| page.start_line <= start_line)).count() > 0;
            // A very short section stays with the next, since alone it would say too little.
            if is_page || (is_heading && cutter.open_size() >= self.size / 4) {
                cutter.close();
                cutter.open.clear();
            }
            let mut rest = line.strip_suffix('\r').unwrap_or(line);
            let (mut at, length) = (start, rest.chars().count());
            while !rest.is_empty() {
                let piece = if length <= self.size { rest } else { first_sentence(rest, self.sentence_size()) };
                let end = characters + if length <= self.size { length } else { piece.chars().count() };
                if !piece.trim_start().is_empty() {
                    let chunk = Chunk { range: at..at + piece.len(), start_line };
                    cutter.push(Unit { chunk, characters: characters..end });
                }
                (rest, at, characters) = (&rest[piece.len()..], at + piece.len(), end);
            }
            (start, characters) = (start + line.len() + 1, characters + 1);
        }
        cutter.close();
        cutter.chunks
    }

    /// Small enough for a piece of a long line to fit into the overlap.
    fn sentence_size(self) -> usize {
        self.overlap.clamp(self.size / 8, self.size / 2).max(1)
    }
}

/// At most `limit` characters: up to the last end of a sentence, or else the last break between words.
fn first_sentence(text: &str, limit: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(limit) else { return text };
    let head = &text[..end];
    let after = |is_end: fn(char) -> bool| head.rmatch_indices(is_end).next().map(|(at, sign)| at + sign.len());
    let sentence = after(|sign| "。！？；".contains(sign)).max(head.rfind(". ").map(|at| at + 2));
    let word = || after(|sign| sign.is_whitespace() || ",，、".contains(sign));
    &head[..sentence.or_else(word).or_else(|| after(|sign| !sign.is_ascii_alphanumeric())).unwrap_or(end)]
}

struct Cutter {
    chunking: Chunking,
    /// The units of the chunk being filled.
    open: Vec<Unit>,
    chunks: Vec<Chunk>,
}

impl Cutter {
    fn open_size(&self) -> usize {
        self.open.first().zip(self.open.last()).map_or(0, |(first, last)| last.characters.end - first.characters.start)
    }

    fn push(&mut self, unit: Unit) {
        let Chunking { size, overlap } = self.chunking;
        let fits = |from: &Unit| unit.characters.end - from.characters.start <= size;
        if !self.open.first().is_none_or(fits) {
            self.close();
            let end = self.open.last().map_or(0, |last| last.characters.end);
            self.open.retain(|kept| end - kept.characters.start <= overlap && fits(kept));
        }
        self.open.push(unit);
    }

    fn close(&mut self) {
        if let Some((first, last)) = self.open.first().zip(self.open.last()) {
            self.chunks.push(Chunk { range: first.chunk.range.start..last.chunk.range.end, ..first.chunk });
        }
    }
}
