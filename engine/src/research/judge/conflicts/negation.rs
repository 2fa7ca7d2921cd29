//! A negation that reaches a shared word, on either side, must have its counterpart on the other.

use super::Check;
use crate::research::judge::OpenReason;
use crate::research::judge::comparison::{Comparison, Found};
use crate::research::judge::lexicon::Lexicon;
use crate::research::judge::reading::Slot;
use crate::research::judge::token::Kind;
use crate::research::judge::wording::Style;

pub fn check(c: &Comparison) -> Check {
    if c.wording.style == Style::Question {
        return Ok(());
    }
    let myth = c.unclaimed().find(|(_, slot)| slot.token.term == Lexicon::term("myth"));
    if myth.is_some_and(|(myth, _)| c.placed().all(|(_, place)| place > myth)) {
        return Err(OpenReason::Contradicted.because("The nearest passage reports it as a mistake."));
    }
    let is_assertion = c.wording.style == Style::Assertion;
    // For each shared word, its negator in the claim and its negator in the page.
    let shared = c.wanted.iter().zip(&c.found).filter_map(|(wanted, found)| match *found {
        Found::Here(place) => Some((wanted.negator, c.said[place].negator)),
        Found::Above(given, Some(_)) | Found::Nearby(given, _) if !given.is_name && !given.is_figure() => {
            Some((wanted.negator, given.negator))
        }
        _ => None,
    });
    let shared: Vec<_> = shared.collect();
    let is_in_phrase = |byte: u32| c.held.iter().any(|phrase| phrase.contains(&(byte as usize)));
    let over_phrases = c.phrase_places.iter().filter_map(|place| c.said[*place].negator);

    // With a word of the claim missing, a negated word in the same clause may be that word, reworded.
    let is_reworded = is_assertion && (0..c.found.len()).any(|index| c.is_missing(index));
    let beside: Vec<_> =
        c.said.iter().filter(|slot| c.has_claimed(slot.clause)).filter_map(|slot| slot.negator).collect();
    let claim_negates = c.wanted.iter().any(|slot| slot.negator.is_some());
    // "SSO support: not supported"
    let repeats = |slot: &Slot| {
        slot.token.kind == Kind::Word && slot.negator.is_some() && c.wording.has(slot) && c.has_claimed(slot.clause)
    };
    let is_repeated = is_assertion && c.said.last().is_some_and(repeats);
    let doubtful = beside.iter().copied().filter(|_| (is_reworded || is_repeated) && !claim_negates);

    // One keyword that is negated in another clause than the phrases is beside the point.
    let is_aside = |negator: u32| {
        let mut reached = c.placed().map(|(_, place)| &c.said[place]).filter(|slot| slot.negator == Some(negator));
        let is_apart = |slot: &Slot| {
            !c.held.is_empty() && c.phrase_places.iter().all(|place| c.said[*place].clause != slot.clause)
        };
        reached.next().is_some_and(is_apart) && reached.next().is_none() && c.found.len() > 2
    };
    let is_expected = |negator: u32| {
        (!is_assertion && (is_in_phrase(negator) || is_aside(negator)))
            || shared.iter().any(|(ours, theirs)| ours.is_some() && *theirs == Some(negator))
    };
    if !shared.iter().filter_map(|(_, theirs)| *theirs).chain(over_phrases).chain(doubtful).all(is_expected) {
        return Err(OpenReason::Contradicted.because("The nearest passage negates it."));
    }
    let is_answered = |negator: u32| {
        let reached: Vec<_> = shared.iter().filter(|(ours, _)| *ours == Some(negator)).collect();
        reached.iter().any(|(_, theirs)| theirs.is_some()) || (reached.is_empty() && !beside.is_empty())
    };
    if !c.wanted.iter().filter_map(|slot| slot.negator).all(is_answered) {
        return Err(OpenReason::Contradicted.because("The nearest passage lacks the claim's negation."));
    }
    Ok(())
}
