//! From the counts of a query's terms to its best passages, wherever the counts came from.

mod bm25;
mod pick;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use bm25::{Postings, count_terms};

use super::query::Wording;
use super::{Chunk, Query};
use crate::Result;

/// A result is weak when its best chunk has less than this share of the query, with rare words counting more.
const WEAK_COVERAGE: f32 = 0.5;
/// Chunks confirmed to hold a phrase, for each passage that is wanted.
const CONFIRMED_PER_PASSAGE: usize = 4;

/// An exact slice of a document's text.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    /// Which of the documents searched it is from.
    pub document: usize,
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// The line that it starts on, counted from 1. It lies on one page: that of this line.
    pub start_line: u32,
    /// The line that it ends on.
    pub end_line: u32,
    /// The slice itself.
    pub text: String,
    /// Higher is better. Comparable within one ranking only.
    pub score: f32,
}

/// The answer to a query.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    /// Best first. No two overlap.
    pub passages: Vec<Passage>,
    /// Whether even the best has only a small part of the query.
    pub weak: bool,
    /// Whether a quoted phrase is nowhere, so that its words were ranked instead.
    pub phrase_not_found: bool,
}

/// A document and its slots.
pub(crate) struct Holder {
    pub document: usize,
    pub slots: Range<usize>,
    /// Whether it may be among the results.
    pub is_visible: bool,
}

/// The documents being searched. Their chunks are numbered through from 0; these numbers are called slots.
pub(crate) trait Corpus {
    /// The number of slots.
    fn slots(&self) -> usize;
    /// The document that a slot belongs to.
    fn holder(&self, slot: usize) -> Holder;
    /// The `nth` chunk of a document, with its text.
    fn chunk(&mut self, document: usize, nth: usize) -> Result<(Chunk, String)>;
}

/// The best `limit` passages. `postings` holds one list for each of the query's terms.
pub(crate) fn rank(
    corpus: &mut impl Corpus,
    query: &Query,
    postings: &[Arc<Postings>],
    limit: usize,
) -> Result<Ranking> {
    let rarity: Vec<f32> = postings.iter().map(|list| list.rarity(corpus.slots())).collect();
    let mut fused: Vec<f32> = Vec::new();
    let mut binding: Vec<&Wording> = Vec::new();
    let mut phrase_not_found = false;
    for wording in &query.wordings {
        let mut scores = vec![0.0; corpus.slots()];
        for &(term, weight) in &wording.weights {
            postings[term].add_to(&mut scores, weight * rarity[term]);
        }
        if !wording.phrases.is_empty() {
            match confirm_phrases(corpus, query, wording, postings, &scores, limit)? {
                Some(confirmed) => {
                    scores = confirmed;
                    binding.push(wording);
                }
                None => phrase_not_found = true,
            }
        }
        if query.wordings.len() == 1 {
            fused = scores;
        } else {
            let ideal = wording.weights.iter().map(|&(term, weight)| weight * rarity[term]).sum();
            fuse(&mut fused, &scores, ideal);
        }
    }
    if fused.is_empty() {
        return Ok(Ranking::default());
    }
    let phrases_bind = binding.len() == query.wordings.len();
    let stands_alone = |text: &str| !phrases_bind || binding.iter().any(|wording| wording.phrases_are_in(text));
    let (passages, best) = pick::pick(corpus, query, &fused, limit, stands_alone)?;
    let is_weak = |slot| query.wordings.iter().all(|one| coverage(one, postings, &rarity, slot) < WEAK_COVERAGE);
    Ok(Ranking { passages, weak: best.is_some_and(is_weak), phrase_not_found })
}

/// Adds one wording's scores to the others', as sides of a right angle: agreement helps, and one good match is enough.
fn fuse(fused: &mut Vec<f32>, scores: &[f32], ideal: f32) {
    fused.resize(scores.len(), 0.0);
    // Dividing by the best score alone would put a wording that matches nothing well level with one that does.
    let scale = (pick::highest(scores) * ideal).sqrt().max(f32::MIN_POSITIVE);
    for (sum, score) in fused.iter_mut().zip(scores) {
        let share = score / scale;
        *sum = (*sum * *sum + share * share).sqrt();
    }
}

/// The scores of the best chunks that really hold the wording's phrases, or `None` if none does.
fn confirm_phrases(
    corpus: &mut impl Corpus,
    query: &Query,
    wording: &Wording,
    postings: &[Arc<Postings>],
    scores: &[f32],
    limit: usize,
) -> Result<Option<Vec<f32>>> {
    let mut required: Vec<&Postings> = wording.required.iter().map(|&term| &*postings[term]).collect();
    required.sort_by_key(|list| list.len());
    let possible =
        (0..scores.len()).filter(|&slot| scores[slot] > 0.0 && required.iter().all(|list| list.contains(slot)));
    let mut candidates: Vec<usize> = possible.collect();
    candidates.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

    let mut confirmed: Option<Vec<f32>> = None;
    let mut kept: Vec<usize> = Vec::new();
    for slot in candidates {
        if kept.len() >= 2 * CONFIRMED_PER_PASSAGE * limit {
            break;
        }
        let Holder { document, slots, is_visible } = corpus.holder(slot);
        if !is_visible || kept.iter().filter(|&&other| other == document).count() >= CONFIRMED_PER_PASSAGE * limit {
            continue;
        }
        let (_, text) = corpus.chunk(document, slot - slots.start)?;
        if wording.phrases_are_in(&text) {
            confirmed.get_or_insert_with(|| vec![0.0; scores.len()])[slot] = scores[slot];
            if !query.excludes(&text) {
                kept.push(document);
            }
        }
    }
    Ok(confirmed)
}

/// The share of a wording's words and characters that one chunk has, each weighted by its rarity.
fn coverage(wording: &Wording, postings: &[Arc<Postings>], rarity: &[f32], slot: usize) -> f32 {
    let (mut covered, mut total) = (0.0, f32::MIN_POSITIVE);
    for unit in &wording.units {
        // In a handful of chunks, rarity alone would make an absent word outweigh all that are present.
        let weight = 1.0 + rarity[unit.term];
        total += weight;
        if unit.witnesses.iter().any(|&term| postings[term].contains(slot)) {
            covered += weight;
        }
    }
    covered / total
}
