//! Common words of a claim for which a statement has the opposite, or another thing.

use std::ops::Range;

use super::Check;
use super::names::is_speaker;
use crate::research::judge::OpenReason;
use crate::research::judge::comparison::{Comparison, Found};
use crate::research::judge::inheritance::unit_below;
use crate::research::judge::lexicon::Lexicon;
use crate::research::judge::token::{Force, Kind};
use crate::research::judge::wording::Style;

/// The longest run of a claim's slots that is looked at as one replaced word.
const LONGEST_WORD: usize = 4;

pub fn check_opposites(c: &Comparison) -> Check {
    for (index, wanted) in c.wanted.iter().enumerate() {
        let opposes = |place: usize| wanted.token.excludes(&c.said[place].token);
        let is_in_its_place = || c.stand_ins(index..index + 1).any(opposes);
        let is_opposed = match c.found[index] {
            Found::Here(_) => {
                let run = c.run_in_clause(index);
                (run.start == index || run.end == index + 1) && c.stand_ins(run).any(opposes)
            }
            Found::Implied => false,
            Found::Nowhere if wanted.token.kind == Kind::Glyph => {
                c.unclaimed().any(|(place, slot)| opposes(place) && c.has_claimed(slot.clause))
            }
            _ if wanted.token.kind == Kind::Glyph => is_in_its_place(),
            _ if c.wording.style != Style::Assertion && wanted.token.kind == Kind::Word => is_in_its_place(),
            Found::Nowhere if unit_below(c, wanted).is_some() || is_opposed_where_inherited(c, index) => true,
            _ => c
                .unclaimed()
                .any(|(place, slot)| opposes(place) && (c.has_claimed(slot.clause) || wanted.token.kind != Kind::Word)),
        };
        if is_opposed {
            let reason = match wanted.token.kind {
                Kind::Unit | Kind::Currency => OpenReason::OtherFigure,
                Kind::Tier => OpenReason::OtherSubject,
                _ => OpenReason::Contradicted,
            };
            return Err(
                reason.because(format!("The nearest passage has a word that excludes {}.", c.wording.quote(index)))
            );
        }
    }
    Ok(())
}

/// Whether the statement that lends a neighbour of this slot has its opposite.
fn is_opposed_where_inherited(c: &Comparison, index: usize) -> bool {
    let lenders =
        [index.wrapping_sub(1), index + 1].into_iter().filter_map(|neighbour| c.found.get(neighbour)?.lender());
    lenders.flat_map(|other| c.page.tokens(other)).any(|token| c.wanted[index].token.excludes(token))
}

/// A word that the statement lacks may have been reworded, but not where it has another thing in exactly that place.
pub fn check_replacements(c: &Comparison) -> Check {
    let runs = (0..c.found.len()).flat_map(|start| (1..=LONGEST_WORD).map(move |length| start..start + length));
    match runs.filter(|run| run.end <= c.found.len()).find(|run| is_replaced(c, run.clone())) {
        Some(run) => {
            let words = c.wording.spell(run);
            Err(OpenReason::OtherSubject
                .because(format!("The nearest passage has something else in place of {words:?}.")))
        }
        None => Ok(()),
    }
}

fn is_replaced(c: &Comparison, run: Range<usize>) -> bool {
    let (left, right) = (c.place(run.start.wrapping_sub(1)), c.place(run.end));
    let Some(clause) = left.or(right).map(|neighbour| c.said[neighbour].clause) else { return false };
    let is_lacking = |index: usize| match c.found[index] {
        Found::Above(..) | Found::Implied => false,
        Found::Here(place) => {
            let is_thing = run.len() <= 2 && c.wanted[index].token.force != Force::Decisive;
            let is_late_subject =
                run.start == 0 && c.said[place].clause > clause && c.said[place].cell == 0 && !is_speaker(c, &run);
            is_thing && (is_late_subject || (left.is_some() && right.is_some() && c.said[place].clause != clause))
        }
        _ => !c.wanted[index].is_name || c.wording.name_around(index).all(|part| c.place(part).is_none()),
    };
    // Verbs have more synonyms than a list can hold, and a shared figure makes it likely that another verb is one.
    let spares_verbs = c.shares_figure() || c.wording.style != Style::Assertion;
    let is_thing = |index: usize| {
        let token = &c.wanted[index].token;
        !token.is_figure() && token.term != Lexicon::term("say") && !(spares_verbs && c.wording.is_verbal(index))
    };
    if !run.clone().all(|index| is_lacking(index) && is_thing(index)) {
        return false;
    }
    let is_other = |place: usize| {
        c.said.get(place).is_some_and(|slot| slot.clause == clause && !slot.token.is_figure()) && c.is_unclaimed(place)
    };
    // A page that uses both words tells them apart.
    let is_known = run.clone().all(|index| c.wording.mentions(&c.wanted[index]) > 0);
    let modifies = right.is_some_and(|right| c.wanted[run.end].touches && c.said[right].touches && is_other(right - 1));
    let names_row = left.into_iter().map(|left| left + 1).chain(right.map(|right| right.wrapping_sub(1)));
    let mut names_row = names_row.filter(|place| is_other(*place)).map(|place| &c.said[place]);
    if names_row.any(|slot| slot.cell == 1 && !slot.is_label) && run.clone().all(|index| c.is_missing(index)) {
        return true;
    }
    match (left, right) {
        _ if c.wording.style != Style::Assertion => modifies && is_known && run.len() <= 2,
        (Some(_), Some(_)) => c.gap(run).is_some_and(|mut gap| gap.all(is_other)),
        (Some(left), None) => run.end == c.found.len() && is_other(left + 1),
        (None, right) => {
            run.start == 0 && (modifies || (is_known && right.is_some_and(|right| is_other(right.wrapping_sub(1)))))
        }
    }
}
