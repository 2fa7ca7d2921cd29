//! Pairs the slots of a claim with those of a statement, longest common runs first.

use super::reading::Slot;
use super::token::{Joint, Kind};

/// How many runs of the same length are weighed against each other.
const MOST_TIES: usize = 64;

/// Slots that are the same on both sides, from `index` in the claim and from `place` in the statement.
#[derive(Clone, Copy)]
struct Run {
    index: usize,
    place: usize,
    length: usize,
}

struct Alignment<'a> {
    claim: &'a [Slot],
    said: &'a [Slot],
    places: Vec<Option<usize>>,
    taken: Vec<bool>,
}

/// For each slot of `claim`, its place in `said`.
pub fn align(claim: &[Slot], said: &[Slot]) -> Vec<Option<usize>> {
    let mut alignment = Alignment { claim, said, places: vec![None; claim.len()], taken: vec![false; said.len()] };
    let mut pairs: Vec<_> =
        (0..claim.len()).flat_map(|index| (0..said.len()).map(move |place| (index, place))).collect();
    loop {
        pairs.retain(|&(index, place)| alignment.can_pair(index, place));
        let runs: Vec<_> = pairs.iter().filter_map(|&(index, place)| alignment.run_from(index, place)).collect();
        let longest = runs.iter().map(|run| run.length).max();
        let ties: Vec<_> = runs.into_iter().filter(|run| Some(run.length) == longest).take(MOST_TIES).collect();
        // A word that occurs once goes first, and so guides those that occur more often.
        let choices = |run: &Run| ties.iter().filter(|other| other.index == run.index).count();
        let Some(run) = ties.iter().min_by_key(|run| (choices(run), alignment.misfit(run))) else {
            return alignment.follow_objects();
        };
        for step in 0..run.length {
            alignment.places[run.index + step] = Some(run.place + step);
            alignment.taken[run.place + step] = true;
        }
    }
}

impl Alignment<'_> {
    fn can_pair(&self, index: usize, place: usize) -> bool {
        let (Some(wanted), Some(given)) = (self.claim.get(index), self.said.get(place)) else { return false };
        wanted.token.is_stated_by(&given.token)
            && wanted.unit.zip(given.unit).is_none_or(|(ours, theirs)| ours == theirs)
            && self.places[index].is_none()
            && !self.taken[place]
    }

    /// The run that starts here and stays within one clause, less any part of a name at its ends.
    fn run_from(&self, index: usize, place: usize) -> Option<Run> {
        let goes_on = |index: usize, other: usize| {
            self.can_pair(index, other) && self.said[other].clause == self.said[place].clause
        };
        if goes_on(index.wrapping_sub(1), place.wrapping_sub(1)) {
            return None;
        }
        let mut run =
            Run { index, place, length: (0..).take_while(|step| goes_on(index + step, place + step)).count() };
        while run.length > 0 && self.cuts_name(run.index, run.place, run.index + 1) {
            run = Run { index: run.index + 1, place: run.place + 1, length: run.length - 1 };
        }
        while run.length > 0
            && self.cuts_name(run.index + run.length, run.place + run.length, run.index + run.length - 1)
        {
            run.length -= 1;
        }
        (run.length > 1 || (run.length == 1 && !self.is_part_of_word(run.index))).then_some(run)
    }

    /// Whether an edge before `index` and `place` cuts a name of the claim, or a longer name of the statement:
    /// `GPT-4` is not `GPT-4o`, nor `pool-size` `store-pool-size`. `inner` is the next edge inside the run.
    fn cuts_name(&self, index: usize, place: usize, inner: usize) -> bool {
        let extends = || {
            let (given, wanted) = (self.said[place].token, self.claim[inner].token);
            given.joint == Joint::Hyphen && given.case == wanted.case || given.joint == Joint::Tight && inner < index
        };
        is_bound(self.claim, index) || (is_bound(self.claim, inner) && is_bound(self.said, place) && extends())
    }

    /// One glyph of a longer word is no match.
    fn is_part_of_word(&self, index: usize) -> bool {
        let is_glyph = |index: usize| self.claim.get(index).is_some_and(|slot| slot.token.kind == Kind::Glyph);
        let joins = |second: usize| is_glyph(second.wrapping_sub(1)) && is_glyph(second) && self.claim[second].touches;
        joins(index) || joins(index + 1)
    }

    /// In "A supports X, and does not support Y", the verb that goes with Y is the second.
    fn follow_objects(mut self) -> Vec<Option<usize>> {
        for index in (1..self.claim.len()).rev() {
            let (Some(own), Some(next)) = (self.places[index - 1], self.places[index]) else { continue };
            let clause = self.said[next].clause;
            if self.said[own].clause != clause && self.claim[index - 1].clause == self.claim[index].clause {
                self.places[index - 1] = None;
                let mut before = (0..next).rev().take_while(|place| self.said[*place].clause == clause);
                let place = before
                    .find(|place| self.can_pair(index - 1, *place) && self.claim[index - 1].token.kind == Kind::Word)
                    .unwrap_or(own);
                (self.places[index - 1], self.taken[place]) = (Some(place), true);
            }
        }
        self.places
    }

    /// Least for a run that lies close to its nearest paired neighbour, and is negated as in the claim.
    fn misfit(&self, run: &Run) -> (bool, usize, bool) {
        let paired = self.places.iter().enumerate().filter_map(|(index, place)| Some((index, (*place)?)));
        let neighbour = paired.min_by_key(|(index, _)| index.abs_diff(run.index)).map_or(run.place, |(_, place)| place);
        let (wanted, given) = (&self.claim[run.index], &self.said[run.place]);
        let is_negated_alike = wanted.negator.is_some() == given.negator.is_some();
        (self.said[neighbour].clause != given.clause, neighbour.abs_diff(run.place), !is_negated_alike)
    }
}

/// Whether a slot and the one before it are parts of one name, such as `RAV4` or `max-size`.
fn is_bound(slots: &[Slot], at: usize) -> bool {
    let Some(slot) = slots.get(at).filter(|slot| slot.touches) else { return false };
    let Some(before) = slots.get(at.wrapping_sub(1)) else { return false };
    match slot.token.joint {
        Joint::Apart => false,
        Joint::Tight => !slot.token.is_unit() && (!before.token.is_figure() || before.token.joint != Joint::Apart),
        Joint::Hyphen => before.is_name && (slot.is_name || slot.is_figure()),
    }
}
