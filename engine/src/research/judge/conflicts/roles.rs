//! A statement with all of a claim's words may still put them together in another way.

use super::Check;
use crate::research::judge::OpenReason;
use crate::research::judge::comparison::Comparison;
use crate::research::judge::reading::Slot;
use crate::research::judge::token::Marker;
use crate::research::judge::wording::Style;

pub fn check(c: &Comparison) -> Check {
    if c.wording.style != Style::Assertion {
        return Ok(());
    }
    check_direction(c)?;
    if is_in_other_column(c) {
        return Err(OpenReason::OtherSubject.because("The nearest row says it in another column."));
    }
    let neighbours = (1..c.found.len()).filter_map(|index| Some((index, c.place(index - 1)?, c.place(index)?)));
    for (index, left, right) in neighbours {
        if is_done_to_subject(c, index, left, right) || crosses_parallels(c, index, left, right) {
            let (first, second) = (c.wording.quote(index - 1), c.wording.quote(index));
            return Err(
                OpenReason::Contradicted.because(format!("The nearest passage does not say {second} of {first}."))
            );
        }
    }
    Ok(())
}

/// In a table that compares things, what is said of one must come from its own column.
fn is_in_other_column(c: &Comparison) -> bool {
    let cells = || 2..=c.said.last().map_or(0, |last| last.cell);
    let slots = |cell: usize, is_label: bool| {
        c.said.iter().zip(&c.claimed).filter(move |(slot, _)| slot.cell == cell && slot.is_label == is_label)
    };
    let is_named =
        |cell: usize| slots(cell, true).count() > 0 && slots(cell, true).all(|(slot, _)| c.wording.has(slot));
    let is_used = |cell: usize| slots(cell, false).any(|(_, claimed)| *claimed);
    c.wording.demand.is_none()
        && cells().any(is_named)
        && cells().any(is_used)
        && !cells().any(|cell| is_named(cell) && is_used(cell))
}

fn is_passive(slot: &Slot) -> bool {
    slot.marker == Some(Marker::By)
}

/// "A won" is not in "A was beaten by B", nor "A said" in "she told A". The verb is at `index`.
fn is_done_to_subject(c: &Comparison, index: usize, subject: usize, verb: usize) -> bool {
    let (wanted, given) = (&c.wanted[index], &c.said[verb]);
    if !c.wanted[index - 1].is_name || wanted.is_name || !wanted.touches || c.page.is_east_asian {
        return false;
    }
    let has_agent = c.said.get(verb + 1).is_some_and(is_passive) && c.is_other_name(verb + 1);
    let is_told = &c.page.text[given.token.bytes()] == "told";
    (has_agent && subject + 1 == verb && !given.touches) || (is_told && subject > verb)
}

/// "A uses X, and B uses Y" does not say that A uses Y. The claim changes clause before `index`.
fn crosses_parallels(c: &Comparison, index: usize, left: usize, right: usize) -> bool {
    // How much of the claim a clause repeats from here on, if it then says something else.
    let shared_from = |index: usize, place: usize, step: isize| {
        let (clause, mut weight) = (c.said[place].clause, 0.0);
        for distance in 1.. {
            let place = place.checked_add_signed(step * distance)?;
            let wanted = c.wanted.get(index.checked_add_signed(step * distance)?)?;
            let given = c.said.get(place).filter(|given| given.clause == clause && given.cell == 0)?;
            if !wanted.token.is_stated_by(&given.token) {
                return c.is_unclaimed(place).then_some(weight);
            }
            weight += wanted.weight();
        }
        None
    };
    c.said[left].clause != c.said[right].clause
        && c.wanted[index - 1].clause == c.wanted[index].clause
        && shared_from(index - 1, left, 1)
            .zip(shared_from(index, right, -1))
            .is_some_and(|(one, other)| one + other >= 1.0)
}

/// "A beat B" is not "B beat A".
fn check_direction(c: &Comparison) -> Check {
    let names: Vec<_> = c.placed().filter(|(index, _)| c.wanted[*index].is_name).collect();
    for pair in names.windows(2) {
        let [(first, late), (second, early)] = [pair[0], pair[1]];
        if second - first > 3 || early > late || c.said[early].clause != c.said[late].clause {
            continue;
        }
        let is_verb = |index: usize| {
            c.place(index).is_some_and(|place| early < place && place < late && c.said[place].touches)
                && c.wanted[index].touches
        };
        let is_same_voice = is_passive(&c.wanted[second]) == c.said[early..=late].iter().any(is_passive);
        if is_same_voice && (first + 1..second).any(is_verb) {
            let (first, second) = (c.wording.quote(first), c.wording.quote(second));
            return Err(OpenReason::Contradicted
                .because(format!("The nearest passage has {first} and {second} the other way round.")));
        }
    }
    Ok(())
}
