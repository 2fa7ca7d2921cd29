//! BM25, and what it counts.

use crate::text::{Chunk, Outline, Token, analyse};

/// How soon repeating a term stops helping.
const K1: f32 = 1.2;
/// How much a long chunk is marked down.
const B: f32 = 0.75;

/// Calls `count` with each token that a chunk is found by, and gives the chunk's length.
///
/// Besides its own text, a chunk is found by the headings above it. Those add nothing to its length.
pub(crate) fn count_terms(text: &str, outline: &Outline, chunk: &Chunk, mut count: impl FnMut(&Token)) -> u16 {
    let mut length = 0u16;
    analyse(&text[chunk.range.clone()], |token| {
        length = length.saturating_add(token.is_unit().into());
        count(&token);
    });
    for heading in outline.above(chunk.range.start) {
        analyse(heading, |token| count(&token));
    }
    length
}

/// The chunks that have one term.
#[derive(Debug, Clone, Default)]
pub(crate) struct Postings {
    /// In rising order.
    slots: Vec<u32>,
    /// For each slot, BM25's factor for count and length, from 0 to 1 in 255 steps.
    impacts: Vec<u8>,
}

impl Postings {
    /// Appends a chunk that has the term `count` times. `length` is its length over the average.
    #[inline]
    pub fn push(&mut self, slot: usize, count: f32, length: f32) {
        self.slots.push(slot as u32);
        self.impacts.push((255.0 * count / (count + K1 * (1.0 - B + B * length)) + 0.5).max(1.0) as u8);
    }

    /// The number of chunks.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.impacts.shrink_to_fit();
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.slots.binary_search(&(slot as u32)).is_ok()
    }

    /// The inverse document frequency among `total` chunks.
    pub(super) fn rarity(&self, total: usize) -> f32 {
        let (found, total) = (self.len() as f32, total as f32);
        ((total - found + 0.5) / (found + 0.5)).ln_1p()
    }

    pub(super) fn add_to(&self, scores: &mut [f32], weight: f32) {
        let step = weight * (K1 + 1.0) / 255.0;
        for (&slot, &impact) in self.slots.iter().zip(&self.impacts) {
            scores[slot as usize] += step * f32::from(impact);
        }
    }
}
