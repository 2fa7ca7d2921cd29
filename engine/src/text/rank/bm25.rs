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
    /// For a common term, that factor for every slot before those, or 0. It is smaller so, and adds up in vectors.
    dense: Vec<u8>,
    /// How many of `dense` are not 0.
    dense_count: usize,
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
        self.dense_count + self.slots.len()
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.dense.len() + 5 * self.slots.len()
    }

    /// Makes a list that is complete, among `total` chunks, ready to be kept.
    pub fn seal(&mut self, total: usize) {
        if self.slots.len() * 8 > total {
            let mut dense = vec![0; total];
            self.slots.iter().zip(&self.impacts).for_each(|(&slot, &impact)| dense[slot as usize] = impact);
            *self = Self { dense, dense_count: self.slots.len(), ..Self::default() };
        }
        self.slots.shrink_to_fit();
        self.impacts.shrink_to_fit();
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.dense.get(slot).map_or_else(|| self.slots.binary_search(&(slot as u32)).is_ok(), |&impact| impact > 0)
    }

    /// The inverse document frequency among `total` chunks.
    pub(super) fn rarity(&self, total: usize) -> f32 {
        let (found, total) = (self.len() as f32, total as f32);
        ((total - found + 0.5) / (found + 0.5)).ln_1p()
    }

    pub(super) fn add_to(&self, scores: &mut [f32], weight: f32) {
        let step = weight * (K1 + 1.0) / 255.0;
        for (score, &impact) in scores.iter_mut().zip(&self.dense) {
            *score += step * f32::from(impact);
        }
        for (&slot, &impact) in self.slots.iter().zip(&self.impacts) {
            scores[slot as usize] += step * f32::from(impact);
        }
    }
}
