//! A required phrase such as "$20" answers a query's keywords, unless the page gives them a closer answer.

use super::comparison::{Comparison, Found};
use super::page::Role;
use super::reading::Slot;
use super::{Miss, OpenReason};

/// A phrase this many words from every keyword is not tied to them by its place.
const FAR: f32 = 3.0;
/// The words that the end of a clause counts for.
const CLAUSE_END: f32 = 2.0;
/// The words that another statement must have beyond the match's.
const LEAST_GAIN: f32 = 1.0;

/// `closest` gives the statements that come closest to the query alone.
pub fn check<'a>(c: &Comparison, closest: impl FnOnce() -> &'a [Comparison<'a>]) -> Result<(), Miss> {
    if !c.wording.is_answered() {
        return Ok(());
    }
    if has_closer_rival(c) {
        return Err(OpenReason::OtherSubject.because("The nearest passage says the required phrase of something else."));
    }
    if (0..c.found.len()).all(|index| c.is_firm(index)) {
        return Ok(());
    }
    closest().iter().find(|other| answers_better(other, c)).map_or(Ok(()), |other| {
        let detail = "The passage that has more of the claim's words does not have the required phrase.";
        let nearest = Some(c.page.statements[other.statement].bytes.clone());
        Err(Miss { nearest, ..OpenReason::OtherSubject.because(detail) })
    })
}

/// Whether a slot could stand in place of the phrases: a like figure, or a name for a name. `None` for plain words.
fn is_of_their_sort(c: &Comparison, slot: &Slot) -> Option<bool> {
    let phrases = || c.phrase_places.iter().map(|place| &c.said[*place]);
    if phrases().any(Slot::is_figure) {
        return Some(phrases().any(|figure| figure.is_like(slot)));
    }
    (phrases().next().is_some() && phrases().all(|word| word.is_name)).then_some(slot.is_name)
}

/// In "Acme's founder Okafor thanked the mayor of the town, Moreau", the founder is not Moreau.
fn has_closer_rival(c: &Comparison) -> bool {
    let apart = |one: usize, other: usize| {
        let between: f32 = c.said[..one.max(other)].iter().skip(one.min(other) + 1).map(Slot::weight).sum();
        between + if c.said[one].clause == c.said[other].clause { 0.0 } else { CLAUSE_END }
    };
    let distance = |place: usize| c.placed().map(|(_, keyword)| apart(keyword, place)).reduce(f32::min);
    let own = c.phrase_places.iter().filter_map(|place| distance(*place)).reduce(f32::min);
    own.is_some_and(|own| {
        let mut rivals = c.unclaimed().filter(|(_, slot)| slot.cell == 0 && is_of_their_sort(c, slot) == Some(true));
        own >= FAR && rivals.any(|(place, _)| distance(place) < Some(own))
    })
}

/// Whether `other` has keywords that `c` lacks or only borrows, loses few for them, and gives another answer.
fn answers_better(other: &Comparison, c: &Comparison) -> bool {
    let gained =
        |is_weak: fn(&Found) -> bool| c.weigh(|index| other.place(index).is_some() && is_weak(&c.found[index]));
    let gain = gained(|found| matches!(found, Found::Nowhere))
        + gained(|found| matches!(found, Found::Nearby(..) | Found::Elsewhere)) / 2.0;
    let loss = c.weigh(|index| c.is_firm(index) && !other.is_firm(index));
    gain >= LEAST_GAIN
        && loss <= gain / 2.0
        && other.held.is_empty()
        && !matches!(c.page.statements[other.statement].role, Role::Heading(_))
        && other.unclaimed().any(|(_, slot)| is_of_their_sort(c, slot) != Some(false))
}
