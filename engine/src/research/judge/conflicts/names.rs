//! Whether a statement is about the people, places and products that a claim names, in the same roles.

use std::ops::Range;

use super::Check;
use crate::research::judge::OpenReason;
use crate::research::judge::comparison::{Comparison, Found};
use crate::research::judge::lexicon::Lexicon;
use crate::research::judge::reading::Slot;
use crate::research::judge::token::{Case, Kind, Marker};
use crate::research::judge::wording::Style;

pub fn check(c: &Comparison) -> Check {
    let names = (0..c.found.len()).filter(|index| c.wanted[*index].is_name).map(|index| c.wording.name_around(index));
    let mut names: Vec<_> = names.collect();
    names.dedup();
    let is_wrong = |name: &&Range<usize>| {
        let mut lacking = c.runs(|index| name.contains(&index) && c.place(index).is_none()).into_iter();
        lacking.any(|part| is_absent(c, part.clone()) || is_displaced(c, name, part))
            || is_longer_model(c, name)
            || (!is_speaker(c, name) && (has_other_role(c, name) || is_afterthought(c, name)))
    };
    match names.iter().find(is_wrong) {
        Some(name) => {
            let name = c.wording.spell(name.clone());
            Err(OpenReason::OtherSubject.because(format!("The nearest passage does not say it of {name:?}.")))
        }
        None => Ok(()),
    }
}

/// A quotation is often followed by who said it.
pub fn is_speaker(c: &Comparison, name: &Range<usize>) -> bool {
    let says = |place: usize| c.said.get(place).is_some_and(|verb| verb.token.term == Lexicon::term("say"));
    let has_quotation =
        |place: usize| c.page.text[..c.said[place].token.start as usize].trim_end().ends_with(['"', '”']);
    name.start == 0
        && name.clone().filter_map(|index| c.place(index)).any(|place| says(place + 1) && has_quotation(place))
}

fn is_absent(c: &Comparison, mut part: Range<usize>) -> bool {
    // Among keywords, an acronym that the page never uses (API, FAQ) is a hint for the search.
    let is_hint = |index: usize| {
        c.wording.style == Style::Keywords
            && c.wanted[..index].iter().any(|earlier| earlier.is_name)
            && c.wording.mentions(&c.wanted[index]) == 0
            && c.wording.spell(index..index + 1).chars().all(char::is_uppercase)
    };
    part.any(|index| c.is_missing(index) && !is_hint(index))
}

/// A part of a name may be inherited, but not by a statement that has another name in its place.
fn is_displaced(c: &Comparison, name: &Range<usize>, part: Range<usize>) -> bool {
    let is_partly_here = part != *name;
    let is_topic = part.clone().all(|index| matches!(c.found[index], Found::Above(..)));
    // In Chinese every Latin word is a name, so one beside the place of the page's topic is seldom its rival.
    let is_background = is_topic && !is_partly_here && c.page.is_east_asian;
    let is_rival = |place: usize| {
        c.said[place].is_name
            && !c.said[place].is_label
            && (!is_background || c.said[place].token.case == c.wanted[part.start].token.case)
    };
    let is_filled = |mut gap: Range<usize>| {
        gap.any(|place| {
            !c.claimed[place]
                && !c.said[place].is_label
                && (c.said[place].is_name || matches!(c.said[place].token.kind, Kind::Date(_)))
        })
    };
    // Nor does "Fort Worth" stand for "Fort Webb", whatever "Worth" is taken for.
    let goes_on_otherwise = |place: usize| {
        matches!(c.said[place].token.case, Case::Capital | Case::Coined) && !c.said[place].opens && is_partly_here
    };
    if c.stand_ins(part.clone()).any(|place| is_rival(place) || goes_on_otherwise(place))
        || c.gap(part.clone()).is_some_and(is_filled)
        || is_item_of_other(c, part.start)
    {
        return true;
    }
    let has_a_name = (0..c.found.len()).any(|index| c.wanted[index].is_name && c.place(index).is_some());
    let is_subject = (name.start == 0 && !is_background) || !has_a_name;
    // With no figure to go by, a name from the sentence before is as doubtful as one from afar.
    let is_from_elsewhere = part.clone().any(|index| match c.found[index] {
        Found::Nearby(..) => c.wording.demand.is_some(),
        found => matches!(found, Found::Elsewhere),
    });
    let has_any_other = || c.unclaimed().any(|(place, slot)| c.is_other_name(place) && slot.token.family == 0);
    !is_partly_here && ((is_subject && has_other_subject(c)) || (is_from_elsewhere && has_any_other()))
}

/// Below "A and B need:", the item "A: 8 GB" says nothing of B.
fn is_item_of_other(c: &Comparison, index: usize) -> bool {
    let (Some(lead), Some(first)) = (c.found[index].lender(), c.said.first()) else {
        return false;
    };
    c.is_other_name(0)
        && c.page.text[first.token.end as usize..].trim_start_matches(['*', '`']).starts_with([':', '：'])
        && c.page.tokens(lead).iter().any(|token| token.term == first.token.term)
}

/// Whether another name opens the statement, or the clause in which the claim's words begin. A speaker is no subject.
fn has_other_subject(c: &Comparison) -> bool {
    let Some(first) = c.claimed.iter().position(|claimed| *claimed) else { return false };
    let opening = c.said.iter().position(|slot| slot.clause == c.said[first].clause).unwrap_or(0);
    let speaks = |place: usize| {
        c.said[place..].iter().find(|slot| !slot.is_name).is_some_and(|verb| verb.token.term == Lexicon::term("say"))
    };
    let start = c.said.iter().position(|slot| !slot.is_label).unwrap_or(0);
    // As in "Okafor, 38".
    let before_figure = first.checked_sub(1).filter(|_| !c.page.is_east_asian && c.said[first].is_figure());
    [start, opening]
        .into_iter()
        .chain(before_figure)
        .any(|place| place < first && c.is_other_name(place) && !speaks(place))
}

/// "A meets B and C meets D" does not say that A meets D.
fn has_other_role(c: &Comparison, name: &Range<usize>) -> bool {
    let Some(own) = name.clone().find_map(|index| c.place(index)) else { return false };
    // "A and C meet D" does.
    let is_listed_with = |other: usize| {
        let between = &c.said[own.min(other)..=own.max(other)];
        between.windows(2).all(|pair| pair[1].is_name && (pair[1].touches || pair[0].clause != pair[1].clause))
    };
    let is_rival = |other: usize| c.is_other_name(other) && c.said[other].cell == 0 && !is_listed_with(other);
    c.wording.style == Style::Assertion
        && (c.is_apart_from_neighbours(name.clone())
            || (name.start == 0
                && c.said[own].marker != Some(Marker::By)
                && c.place(name.end).is_some_and(|verb| verb < own)))
        && c.stand_ins(name.clone()).any(is_rival)
}

/// "Mars, which is 6,800 km wide, is smaller than Venus" does not give the width of Venus.
fn is_afterthought(c: &Comparison, name: &Range<usize>) -> bool {
    let names_it = |slot: &Slot| c.wanted[name.clone()].iter().any(|part| part.token.term == slot.token.term);
    let Some(own) = c.said.iter().position(names_it) else { return false };
    let is_said_of_it =
        |index: usize| !c.wanted[index].is_name && c.wanted[index].clause == c.wanted[name.start].clause;
    let Some(last) = c.placed().filter(|(index, _)| is_said_of_it(*index)).map(|(_, place)| place).max() else {
        return false;
    };
    let may_be_other = |place: usize| {
        let token = &c.said[place].token;
        let is_adverb = c.page.text[token.bytes()].ends_with("ly");
        c.is_other_name(place)
            || (token.case == Case::Capital && !is_adverb && !c.page.is_common(token.term) && c.is_unclaimed(place))
    };
    c.said[own].cell == 0
        && c.said[last].clause < c.said[own].clause
        && ((0..last).any(may_be_other) || c.said[last].clause + 1 < c.said[own].clause)
        && (name.start == 0 || c.wording.style == Style::Question || c.wording.demand.is_some())
}

/// "Pro" is not "Pro Max", nor "iPhone 11" "iPhone 11 Pro".
fn is_longer_model(c: &Comparison, name: &Range<usize>) -> bool {
    let has_number = c.wanted.get(name.end).is_some_and(|next| next.touches && next.is_figure());
    let last = name.end - usize::from(!has_number);
    let is_model = has_number || c.wanted[last].token.kind == Kind::Tier;
    let extends = |next: &Slot| {
        next.touches
            && (next.token.kind == Kind::Tier || next.token.term == Lexicon::term("maximum"))
            && next.token.case == Case::Capital
    };
    is_model
        && c.place(last).is_some_and(|place| c.said.get(place + 1).is_some_and(extends) && c.is_unclaimed(place + 1))
}
