//! A claim laid over one statement: where each of its words is said, inherited or missing.

use std::ops::Range;

use super::Hits;
use super::align::align;
use super::excerpt::inside;
use super::inheritance::inherit;
use super::page::Page;
use super::reading::Slot;
use super::token::{Case, Force, Form, Kind, Value};
use super::wording::{Wording, value_named};

/// Where a slot of the query was found.
#[derive(Debug, Clone, Copy)]
pub enum Found {
    /// In the statement, at this place.
    Here(usize),
    /// In a heading or a lead-in, which is given, or in the page's title, address or date.
    Above(Slot, Option<usize>),
    /// In a statement close by.
    Nearby(Slot, usize),
    /// A name that the page uses in other places.
    Elsewhere,
    /// A word such as "price", where the statement gives such a value.
    Implied,
    Nowhere,
}

impl Found {
    /// The other statement that the slot comes from.
    pub fn lender(&self) -> Option<usize> {
        match *self {
            Found::Above(_, Some(other)) | Found::Nearby(_, other) => Some(other),
            _ => None,
        }
    }
}

/// An `index` counts the query's slots, and a `place` the statement's.
pub struct Comparison<'a> {
    pub page: &'a Page<'a>,
    pub wording: &'a Wording,
    pub statement: usize,
    /// What the query says.
    pub wanted: &'a [Slot],
    /// What the statement says.
    pub said: Vec<Slot>,
    /// For each of `wanted`.
    pub found: Vec<Found>,
    /// The bytes of the required phrases that the statement, or its table's header, holds.
    pub held: Vec<Range<usize>>,
    /// The places that lie in those bytes.
    pub phrase_places: Vec<usize>,
    /// For each of `said`, whether it is paired with the query or a phrase.
    pub claimed: Vec<bool>,
}

impl<'a> Comparison<'a> {
    pub fn new(page: &'a Page<'a>, wording: &'a Wording, statement: usize, phrases: &[Hits]) -> Self {
        let (wanted, said) = (wording.slots.as_slice(), page.read(statement));
        let places = align(wanted, &said);
        let places_in = |hit: &Range<usize>| -> Vec<usize> {
            let overlaps = |bytes: Range<usize>| bytes.start < hit.end && hit.start < bytes.end;
            (0..said.len()).filter(|place| overlaps(said[*place].token.bytes())).collect()
        };
        // Of several occurrences of a phrase, the one that is closest to the query's words.
        let distance = |hit: &&Range<usize>| {
            let gap = |place: &usize| (said[*place].token.start as usize).abs_diff(hit.start);
            places.iter().flatten().map(gap).sum::<usize>()
        };
        let hit_in = |hits, other: usize| inside(hits, &page.statements[other].bytes).iter().min_by_key(distance);
        let held =
            phrases.iter().filter_map(|hits| hit_in(hits, statement).or_else(|| hit_in(hits, page.header(statement)?)));
        let held: Vec<_> = held.cloned().collect();
        let phrase_places: Vec<_> = held.iter().flat_map(places_in).collect();
        let mut claimed = vec![false; said.len()];
        for place in places.iter().flatten().chain(&phrase_places) {
            claimed[*place] = true;
        }
        let found = places.into_iter().map(|place| place.map_or(Found::Nowhere, Found::Here)).collect();
        let mut comparison = Self { page, wording, statement, wanted, said, found, held, phrase_places, claimed };
        for (index, slot) in wanted.iter().enumerate() {
            let is_implied = || match value_named(slot.token.term) {
                Some(value) => comparison.gives(value),
                None if wording.sort_asked == Some(index) => {
                    (0..comparison.said.len()).any(|place| comparison.is_other_name(place))
                }
                None => slot.token.force == Force::Weak && (wording.demand.is_some() || comparison.shares_figure()),
            };
            if comparison.is_missing(index) && is_implied() {
                comparison.found[index] = Found::Implied;
            }
        }
        inherit(&mut comparison);
        comparison
    }

    pub fn place(&self, index: usize) -> Option<usize> {
        if let Some(Found::Here(place)) = self.found.get(index) { Some(*place) } else { None }
    }

    /// Each index that has a place, with that place.
    pub fn placed(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.found.len()).filter_map(|index| Some((index, self.place(index)?)))
    }

    pub fn is_missing(&self, index: usize) -> bool {
        matches!(self.found[index], Found::Nowhere)
    }

    /// Whether the statement itself, or what stands above it, has this slot.
    pub fn is_firm(&self, index: usize) -> bool {
        matches!(self.found[index], Found::Here(_) | Found::Above(..) | Found::Implied)
    }

    /// Whether a place says something that the claim says nowhere.
    pub fn is_unclaimed(&self, place: usize) -> bool {
        let slot = &self.said[place];
        !self.claimed[place] && (slot.token.kind == Kind::Glyph || !self.wording.has(slot))
    }

    pub fn unclaimed(&self) -> impl Iterator<Item = (usize, &Slot)> {
        self.said.iter().enumerate().filter(|(place, _)| self.is_unclaimed(*place))
    }

    pub fn is_other_name(&self, place: usize) -> bool {
        self.said[place].is_name && !self.said[place].is_label && self.is_unclaimed(place)
    }

    /// Whether the claim has anything in this clause of the statement.
    pub fn has_claimed(&self, clause: usize) -> bool {
        self.said.iter().zip(&self.claimed).any(|(slot, claimed)| *claimed && slot.clause == clause)
    }

    /// The unpaired places that stand where a run of the query would: next to its neighbours' places.
    pub fn stand_ins(&self, run: Range<usize>) -> impl Iterator<Item = usize> {
        let beside = move |index: usize, own: usize, step: isize| {
            let neighbour = self.place(index)?;
            let place = neighbour.checked_add_signed(step).filter(|place| self.claimed.get(*place) == Some(&false))?;
            let is_list = self.wanted[index].clause != self.wanted[own].clause
                && self.said[place].cell == self.said[neighbour].cell;
            (is_list || self.said[place].clause == self.said[neighbour].clause).then_some(place)
        };
        let is_placed = |index: &usize| self.place(*index).is_some();
        let left = (0..run.start).rev().take(2).find(is_placed).and_then(|index| beside(index, run.start, 1));
        let right = (run.end..).take(2).find(is_placed).and_then(|index| beside(index, run.end - 1, -1));
        let is_itself = move |place: &usize| {
            self.wanted[run.clone()].iter().any(|slot| slot.token.is_stated_by(&self.said[*place].token))
        };
        left.into_iter().chain(right).filter(move |place| !is_itself(place))
    }

    /// The few places between those of the slots on both sides of a run of the query.
    pub fn gap(&self, run: Range<usize>) -> Option<Range<usize>> {
        let gap = self.place(run.start.wrapping_sub(1))? + 1..self.place(run.end)?;
        let longer = if self.wanted[run.start].token.kind == Kind::Glyph && run.len() > 1 { 2 } else { 1 };
        (1..=run.len() + longer).contains(&gap.len()).then_some(gap)
    }

    /// Whether a run of the query lies in another clause of the statement than the slots on both its sides.
    pub fn is_apart_from_neighbours(&self, run: Range<usize>) -> bool {
        let clause = |index: usize| self.place(index).map(|place| self.said[place].clause);
        let own = run.clone().find_map(clause);
        clause(run.start.wrapping_sub(1)) != own && clause(run.end) != own
    }

    /// The run of the query around `index` that lies in one clause of the statement.
    pub fn run_in_clause(&self, index: usize) -> Range<usize> {
        let clause = |index: usize| self.place(index).map(|place| self.said[place].clause);
        let is_with = |other: &usize| clause(*other) == clause(index);
        index - (0..index).rev().take_while(is_with).count()
            ..index + (index..self.found.len()).take_while(is_with).count()
    }

    /// Whether the statement gives a value of this sort.
    pub fn gives(&self, value: Value) -> bool {
        self.said.iter().enumerate().any(|(place, slot)| {
            let written = &self.page.text[slot.token.bytes()];
            let before = &self.said[place.saturating_sub(3)..place];
            let is_labelled = || before.iter().any(|label| value_named(label.token.term) == Some(value));
            match (value, slot.token.kind) {
                (Value::Price, Kind::Currency) => !slot.is_label,
                (Value::Price, Kind::Word) => written.eq_ignore_ascii_case("free") || written == "免费",
                (Value::Price, Kind::Number(_)) => is_labelled() && !self.wording.has(slot),
                (Value::Date, Kind::Date(_) | Kind::Number(Form::Year(_))) => true,
                (Value::Date, Kind::Word) => slot.token.case == Case::Capital && written.ends_with("day"),
                (Value::Version, Kind::Number(form)) => {
                    form == Form::Dotted || is_labelled() || before.last().is_some_and(|name| name.is_name)
                }
                (Value::Number, Kind::Word) => written.starts_with("O(") && !self.wording.has(slot),
                (Value::Number, Kind::Number(form)) => {
                    let is_version = self.page.text[..slot.token.start as usize].ends_with(['v', 'V']);
                    let is_year = matches!(form, Form::Year(_)) && slot.unit.is_none() && !self.page.is_east_asian;
                    let is_numbering =
                        place == 0 && self.page.text[slot.token.end as usize..].starts_with(['.', '、', '）']);
                    !self.wording.has(slot) && !is_version && !is_year && !is_numbering && self.goes_with_claim(place)
                }
                _ => false,
            }
        })
    }

    /// Whether a figure closely follows the claim's words, or stands right before them.
    ///
    /// A row is all one answer, and so is a statement that inherits the whole claim.
    fn goes_with_claim(&self, place: usize) -> bool {
        const AFTER: f32 = 4.0;
        const BEFORE: f32 = 2.0;
        let has_words = self.placed().any(|(index, _)| !self.wanted[index].is_name);
        let counts_other = self.said.get(place + 1).is_some_and(|next| next.touches && next.token.kind == Kind::Word);
        let is_near = |(index, word): (usize, usize)| {
            let between: f32 =
                self.said[word.min(place) + 1..word.max(place).max(word.min(place) + 1)].iter().map(Slot::weight).sum();
            let is_close = if word < place {
                between <= AFTER && self.said[place].clause <= self.said[word].clause + 1
            } else {
                between <= BEFORE && self.said[place].clause == self.said[word].clause
            };
            is_close && !(self.wanted[index].is_name && (has_words || counts_other))
        };
        self.said[place].cell > 0 || self.placed().next().is_none() || self.placed().any(is_near)
    }

    /// Whether the statement itself has a figure of the claim.
    pub fn shares_figure(&self) -> bool {
        self.placed().any(|(index, _)| self.wanted[index].is_figure())
    }

    /// How much of the query is found, in words. What the statement says itself counts most.
    pub fn score(&self) -> f32 {
        let share = |found: &Found| match found {
            Found::Here(_) => 1.0,
            Found::Above(_, Some(_)) | Found::Implied => 0.9,
            Found::Above(_, None) => 0.7,
            Found::Nearby(..) | Found::Elsewhere => 0.5,
            Found::Nowhere => 0.0,
        };
        self.wanted.iter().zip(&self.found).map(|(slot, found)| slot.weight() * share(found)).sum()
    }

    /// The weight of the query's slots for which `is_in` holds.
    pub fn weigh(&self, is_in: impl Fn(usize) -> bool) -> f32 {
        (0..self.found.len()).filter(|index| is_in(*index)).map(|index| self.wanted[index].weight()).sum()
    }

    /// The runs of the query's slots for which `is_in` holds.
    pub fn runs(&self, is_in: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for index in (0..self.found.len()).filter(|index| is_in(*index)) {
            match runs.last_mut() {
                Some(run) if run.end == index => run.end += 1,
                _ => runs.push(index..index + 1),
            }
        }
        runs
    }

    /// The claim's own words for those runs.
    pub fn words(&self, is_in: impl Fn(usize) -> bool) -> Vec<String> {
        self.runs(is_in).into_iter().map(|run| self.wording.spell(run).to_owned()).collect()
    }
}
