//! Finds the stretch of a text that is most like some words which it does not hold exactly.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::text::quote::{Folded, Rules};

/// The likeness from which words are taken for an altered copy of a stretch, and not for other words.
pub const NEAR_MISS: f32 = 0.55;

/// The best stretch.
#[derive(Debug, Clone)]
pub struct Likeness {
    /// The share of the words' short runs of characters that it has, from 0 to 1.
    pub share: f32,
    /// In bytes of the original.
    pub range: Range<usize>,
}

/// Slides a window as long as `words` over `text`. Takes time linear in both.
pub fn nearest(text: &Folded, words: &str) -> Option<Likeness> {
    let words = Folded::new(words, Rules::Quotation);
    let wanted: FxHashSet<&str> = shingles(words.as_str()).map(|(_, shingle)| shingle).collect();
    let hits: Vec<(usize, &str)> = shingles(text.as_str()).filter(|(_, shingle)| wanted.contains(shingle)).collect();
    let width = words.as_str().len() + words.as_str().len() / 8;
    let (mut first, mut best) = (0, 0..0);
    for last in 0..hits.len() {
        while hits[last].0 - hits[first].0 > width {
            first += 1;
        }
        if last + 1 - first > best.len() {
            best = first..last + 1;
        }
    }
    let found = hits[best].chunk_by(|a, b| b.0 <= a.0 + a.1.len());
    // A lone hit at either end is chance.
    let runs: Vec<_> = found.collect();
    let solid = || runs.iter().filter(|run| run.len() > 1 || runs.len() < 3);
    let (start, end) = (solid().next().or(runs.first())?.first()?, solid().next_back().or(runs.last())?.last()?);
    let distinct: FxHashSet<&str> = runs.iter().flat_map(|run| run.iter().map(|hit| hit.1)).collect();
    let range = whole_words(text.original(), text.in_original(start.0..end.0 + end.1.len()));
    Some(Likeness { share: distinct.len() as f32 / wanted.len() as f32, range })
}

/// Each run of about four bytes: four Latin letters, or two Chinese characters.
fn shingles(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let whole = text.char_indices().take_while(|(at, _)| at + 4 <= text.len());
    whole.map(|(at, _)| (at, &text[at..text.ceil_char_boundary(at + 4)]))
}

fn whole_words(text: &str, range: Range<usize>) -> Range<usize> {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let words = text[range.clone()].trim();
    let start = range.start + text[range].find(words).unwrap_or(0);
    let end = start + words.len();
    let start = if words.starts_with(is_word) { text[..start].trim_end_matches(is_word).len() } else { start };
    start..if words.ends_with(is_word) { text.len() - text[end..].trim_start_matches(is_word).len() } else { end }
}
