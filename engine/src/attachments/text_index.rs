//! What is known of a text without reading it again: its size, its pages and where its lines fall.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::extract::{Document, PageAnchor};

/// The line count is noted once in this many bytes, which bounds the cost of finding any offset's line.
const STRIDE: u64 = 16 * 1024;

/// The index of one text. Offsets are UTF-8 bytes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct TextIndex {
    /// Everything that the reader said, except the text.
    pub document: Document,
    pub sha256: String,
    pub bytes: u64,
    pub lines: u32,
    /// Where each of the document's pages starts.
    page_offsets: Vec<u64>,
    /// How many line breaks come before each multiple of [`STRIDE`].
    breaks: Vec<u32>,
}

/// Builds an index from a text that comes in pieces.
#[derive(Default)]
pub(super) struct Indexer {
    index: TextIndex,
    hash: Sha256,
    ends_open: bool,
}

impl Indexer {
    pub fn feed(&mut self, mut piece: &[u8]) {
        self.hash.update(piece);
        self.ends_open = piece.last().map_or(self.ends_open, |&last| last != b'\n');
        let index = &mut self.index;
        while !piece.is_empty() {
            let into_stride = index.bytes % STRIDE;
            if into_stride == 0 {
                index.breaks.push(index.lines);
            }
            let (now, later) = piece.split_at(piece.len().min((STRIDE - into_stride) as usize));
            index.lines += memchr::memchr_iter(b'\n', now).count() as u32;
            index.bytes += now.len() as u64;
            piece = later;
        }
    }

    /// `document` has given up its text. If it has pages, `text` is all of that text.
    pub fn finish(self, document: Document, text: &str) -> TextIndex {
        let mut line_starts = (2..).zip(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).peekable();
        let page_offsets = document.pages.iter().flatten().map(|anchor| {
            while line_starts.next_if(|&(line, _)| line < anchor.start_line).is_some() {}
            if anchor.start_line <= 1 { 0 } else { line_starts.peek().map_or(text.len(), |&(_, at)| at) as u64 }
        });
        TextIndex {
            page_offsets: page_offsets.collect(),
            document,
            sha256: hex::encode(self.hash.finalize()),
            lines: self.index.lines + u32::from(self.ends_open),
            ..self.index
        }
    }
}

impl TextIndex {
    /// An offset at or shortly before `offset`, and the line that it is on.
    pub fn landmark(&self, offset: u64) -> (u64, u32) {
        let stride = ((offset / STRIDE) as usize).min(self.breaks.len().saturating_sub(1));
        (stride as u64 * STRIDE, self.breaks.get(stride).unwrap_or(&0) + 1)
    }

    /// Each page, with the bytes that it takes up.
    pub fn pages(&self) -> impl Iterator<Item = (&PageAnchor, Range<u64>)> {
        let ends = self.page_offsets.iter().skip(1).chain([&self.bytes]);
        self.document.pages.iter().flatten().zip(self.page_offsets.iter().zip(ends).map(|(&start, &end)| start..end))
    }

    /// The pages that some of `range` lies on.
    pub fn pages_in(&self, range: Range<u64>) -> impl Iterator<Item = (&PageAnchor, Range<u64>)> {
        self.pages().filter(move |(_, page)| page.start.max(range.start) < page.end.min(range.end))
    }
}
