//! Between bytes, lines and JavaScript's string offsets. A line ends at `\n`, and lines count from 1.

use std::ops::Range;

/// How many lines end in `text`.
pub fn count_breaks(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

/// Where each line of a text starts.
#[derive(Debug, Clone)]
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// Indexes `text`. A final `\n` starts no further line.
    pub fn new(text: &'a str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { text, starts: std::iter::once(0).chain(after_breaks).filter(|&start| start < text.len()).collect() }
    }

    /// The number of lines.
    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The bytes of lines `first` to `last`, without the last one's `\n`. Lines past the end are empty.
    pub fn span(&self, first: u32, last: u32) -> Range<usize> {
        let text_end = self.text.strip_suffix('\n').unwrap_or(self.text).len();
        let start = self.starts.get(first.saturating_sub(1) as usize).map_or(text_end, |&start| start);
        start..self.starts.get(last as usize).map_or(text_end, |next| next.saturating_sub(1)).max(start)
    }
}

/// Ordered, disjoint byte ranges of `text` as `[start, end]` in UTF-16 code units, for `String.slice`.
pub fn utf16_ranges(text: &str, ranges: &[Range<usize>]) -> Vec<[u32; 2]> {
    let (mut byte, mut unit) = (0, 0);
    let mut advance = |to: usize| {
        let units = |&byte: &u8| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0);
        unit += text.as_bytes()[byte..to].iter().map(units).sum::<u32>();
        byte = to;
        unit
    };
    ranges.iter().map(|range| [advance(range.start), advance(range.end)]).collect()
}
