//! Turns scored chunks into passages: overlapping ones are merged, and no document crowds out the rest.

use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Corpus, Holder, Passage};
use crate::Result;
use crate::text::{Chunk, Query, count_breaks};

/// Each further passage of a document counts this much of the one before.
const CROWDING: f32 = 0.7;
/// How much a document's second-best chunk adds to its best: one that returns to a subject is likelier about it.
const SUPPORT: f32 = 0.15;
/// The most chunks that one passage is merged from.
const MAX_MERGED: usize = 3;

/// Slots that are passed over together when the best of them is not good enough.
const STRETCH: usize = 128;

/// The highest of scores that are not negative, in lanes that the compiler can vectorise.
pub(super) fn highest(scores: &[f32]) -> f32 {
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let (rows, rest) = scores.as_chunks::<16>();
    let lanes = rows.iter().fold([0.0; 16], |lanes, row| std::array::from_fn(|at| higher(lanes[at], row[at])));
    lanes.iter().chain(rest).fold(0.0, |best, &score| higher(best, score))
}

/// The score of a document's best passage, from those of its chunks.
fn supported(scores: &[f32]) -> f32 {
    let (best, second) =
        scores.iter().fold((0f32, 0f32), |(best, second), &score| (best.max(score), second.max(best.min(score))));
    // A document of one chunk is all about its subject, and is not marked down for being short.
    best + SUPPORT * if scores.len() == 1 { CROWDING * best } else { second }
}

/// A document that still has a chunk to offer. The best comes first, and of equals the one added last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    /// The bits of a score, which order as it does.
    score_bits: u32,
    document: usize,
    slots: (usize, usize),
}

/// The documents by their best chunks. Only those in a stretch of slots with a high enough score are looked at.
struct Offers<'a> {
    scores: &'a [f32],
    /// The bits of each stretch's highest score, and its first slot.
    stretches: BinaryHeap<(u32, usize)>,
    offers: BinaryHeap<Offer>,
    seen: FxHashSet<usize>,
}

impl<'a> Offers<'a> {
    fn new(scores: &'a [f32]) -> Self {
        let stretches = scores.chunks(STRETCH).map(|stretch| highest(stretch).to_bits()).zip((0..).step_by(STRETCH));
        let stretches = stretches.filter(|&(score_bits, _)| score_bits > 0).collect();
        Self { scores, stretches, offers: BinaryHeap::new(), seen: FxHashSet::default() }
    }

    fn next(&mut self, corpus: &impl Corpus) -> Option<Offer> {
        while let Some(&(score_bits, mut slot)) = self.stretches.peek()
            && self
                .offers
                .peek()
                .is_none_or(|offer| offer.score_bits < (f32::from_bits(score_bits) * (1.0 + SUPPORT)).to_bits())
        {
            self.stretches.pop();
            let end = self.scores.len().min(slot + STRETCH);
            while let Some(ahead) = self.scores[slot.min(end)..end].iter().position(|&score| score > 0.0) {
                let Holder { document, slots, is_visible } = corpus.holder(slot + ahead);
                slot = slots.end;
                if is_visible && self.seen.insert(slots.start) {
                    let score_bits = supported(&self.scores[slots.clone()]).to_bits();
                    self.offers.push(Offer { score_bits, document, slots: (slots.start, slots.end) });
                }
            }
        }
        self.offers.pop()
    }
}

/// What has been taken from one document.
struct Taken {
    /// Its matching slots, the best last.
    queue: Vec<usize>,
    /// The factor on its next passage.
    damping: f32,
}

/// The best passages, and the slot of the best chunk among them.
///
/// `stands_alone` says whether the part of a chunk that no passage holds yet deserves a passage of its own.
pub(super) fn pick(
    corpus: &mut impl Corpus,
    query: &Query,
    scores: &[f32],
    limit: usize,
    stands_alone: impl Fn(&str) -> bool,
) -> Result<(Vec<Passage>, Option<usize>)> {
    let mut offers = Offers::new(scores);
    let mut taken: FxHashMap<usize, Taken> = FxHashMap::default();
    let mut picked = Picked::default();
    let mut best = None;
    while picked.0.len() < limit
        && let Some(offer @ Offer { document, slots: (first, end), .. }) = offers.next(corpus)
    {
        let state = taken.entry(document).or_insert_with(|| {
            let mut queue: Vec<usize> = (first..end).rev().filter(|&slot| scores[slot] > 0.0).collect();
            queue.sort_by_key(|&slot| scores[slot].to_bits());
            Taken { queue, damping: 1.0 }
        });
        let Some(slot) = state.queue.pop() else { continue };
        let (chunk, text) = corpus.chunk(document, slot - first)?;
        if !query.excludes(&text) {
            best.get_or_insert(slot);
            let passage = passage_of(document, &chunk, text, f32::from_bits(offer.score_bits));
            if picked.add(passage, |rest| !query.matches(rest).is_empty(), &stands_alone) {
                state.damping *= CROWDING;
            }
        }
        if let Some(&next) = state.queue.last() {
            offers.offers.push(Offer { score_bits: (scores[next] * state.damping).to_bits(), ..offer });
        }
    }
    Ok((picked.0.into_iter().map(|(passage, _)| passage).collect(), best))
}

fn passage_of(document: usize, chunk: &Chunk, text: String, score: f32) -> Passage {
    let Chunk { range, start_line } = chunk.clone();
    Passage { document, range, start_line, end_line: start_line + count_breaks(&text), text, score }
}

impl Passage {
    /// The part within `range`, less the line breaks at its ends.
    fn narrowed(&self, range: Range<usize>) -> Passage {
        let (from, to) = (range.start - self.range.start, range.end - self.range.start);
        let rest = self.text[from..to].trim_start_matches(['\r', '\n']);
        let skipped = to - rest.len();
        let text = rest.trim_end_matches(['\r', '\n']);
        let start = self.range.start + skipped;
        let start_line = self.start_line + count_breaks(&self.text[..skipped]);
        passage_of(self.document, &Chunk { range: start..start + text.len(), start_line }, text.into(), self.score)
    }

    /// Grows to hold `other`, which overlaps it.
    fn absorb(&mut self, other: &Passage) {
        if other.range.end > self.range.end {
            self.text.push_str(&other.text[self.range.end - other.range.start..]);
            (self.range.end, self.end_line) = (other.range.end, other.end_line);
        }
        if other.range.start < self.range.start {
            self.text.insert_str(0, &other.text[..self.range.start - other.range.start]);
            (self.range.start, self.start_line) = (other.range.start, other.start_line);
        }
    }
}

/// The passages so far, each with the number of chunks in it.
#[derive(Default)]
struct Picked(Vec<(Passage, usize)>);

impl Picked {
    /// Merges `new` with the passages that it overlaps, or adds what they lack. Says whether there is one more.
    fn add(&mut self, new: Passage, has_match: impl Fn(&str) -> bool, stands_alone: impl Fn(&str) -> bool) -> bool {
        let overlaps = |old: &Passage| {
            old.document == new.document && old.range.start < new.range.end && new.range.start < old.range.end
        };
        let neighbours: Vec<usize> = (0..self.0.len()).filter(|&at| overlaps(&self.0[at].0)).collect();
        let Some((&first, others)) = neighbours.split_first() else {
            self.0.push((new, 1));
            return true;
        };
        let mut unseen = new.range.clone();
        for old in neighbours.iter().map(|&at| &self.0[at].0.range) {
            if old.start <= new.range.start {
                unseen.start = unseen.start.max(old.end);
            } else {
                unseen.end = unseen.end.min(old.start);
            }
        }
        let Some(rest) = (!unseen.is_empty()).then(|| new.narrowed(unseen)).filter(|rest| has_match(&rest.text)) else {
            return false;
        };
        let chunks = 1 + neighbours.iter().map(|&at| self.0[at].1).sum::<usize>();
        if chunks > MAX_MERGED {
            let is_added = stands_alone(&rest.text);
            self.0.extend(is_added.then_some((rest, 1)));
            return is_added;
        }
        self.0[first].0.absorb(&new);
        self.0[first].1 = chunks;
        for &at in others.iter().rev() {
            let (other, _) = self.0.remove(at);
            self.0[first].0.absorb(&other);
        }
        false
    }
}
