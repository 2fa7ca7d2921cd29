//! Grows a passage into an excerpt, within the limit on its length.

use std::ops::Range;

/// In UTF-16 code units.
const MAX_EXCERPT: usize = 2000;

/// One unbroken slice of a text.
#[derive(Clone)]
pub struct Excerpt<'a> {
    text: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Excerpt<'a> {
    /// `bytes` must fit, as any one statement does.
    pub fn new(text: &'a str, bytes: Range<usize>) -> Self {
        Self { text, bytes }
    }

    /// Grows to hold `more`, and says whether that fitted.
    pub fn take(&mut self, more: &Range<usize>) -> bool {
        let grown = self.bytes.start.min(more.start)..self.bytes.end.max(more.end);
        let fits = grown.len() <= MAX_EXCERPT || self.text[grown.clone()].encode_utf16().nth(MAX_EXCERPT).is_none();
        if fits {
            self.bytes = grown;
        }
        fits
    }

    /// Grows to hold `more` only if that adds at most `bytes`.
    pub fn take_within(&mut self, more: &Range<usize>, bytes: usize) -> bool {
        self.bytes.start.saturating_sub(more.start) + more.end.saturating_sub(self.bytes.end) <= bytes
            && self.take(more)
    }

    /// Grows to hold the nearest of `hits`, and says whether one fitted.
    pub fn take_nearest(&mut self, hits: &[Range<usize>]) -> bool {
        nearest(hits, &self.bytes).into_iter().any(|hit| self.take(hit))
    }
}

/// The few of `hits`, which are in order, that lie in or around `place`: nearest first.
pub fn nearest<'h>(hits: &'h [Range<usize>], place: &Range<usize>) -> Vec<&'h Range<usize>> {
    const EACH_SIDE: usize = 6;
    let middle = hits.partition_point(|hit| hit.end <= place.start);
    let mut around: Vec<_> = hits[middle.saturating_sub(EACH_SIDE)..].iter().take(2 * EACH_SIDE).collect();
    around.sort_by_key(|hit| (place.start + 1).saturating_sub(hit.end).max((hit.start + 1).saturating_sub(place.end)));
    around
}

/// Those of `hits`, which are in order, that overlap `place`.
pub fn inside<'h>(hits: &'h [Range<usize>], place: &Range<usize>) -> &'h [Range<usize>] {
    let hits = &hits[hits.partition_point(|hit| hit.end <= place.start)..];
    &hits[..hits.partition_point(|hit| hit.start < place.end)]
}
