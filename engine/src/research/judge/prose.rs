//! Finds the statement that covers a claim, in running text or in a table.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use super::candidates::candidates;
use super::comparison::{Comparison, Found};
use super::excerpt::{Excerpt, nearest};
use super::page::{Page, Role};
use super::reading::Slot;
use super::token::{Force, Kind};
use super::wording::{Style, Wording};
use super::{Hits, Miss, OpenReason, Support, Verdict, conflicts, rivals};

/// The share of an assertion's words that may be missing. So a short one may miss none.
const ASSERTION_SLACK: f32 = 0.28;
const QUESTION_SLACK: f32 = 0.26;
/// The share of an assertion with no figure that the statement itself must have.
const LEAST_OWN_SHARE: f32 = 0.35;
/// The share of a claim that a statement must have to be shown as the nearest.
const WORTH_SHOWING: f32 = 0.3;
/// How many statements without a required phrase are weighed against one with it.
const RIVALS: usize = 12;
/// How many bytes an excerpt takes in beyond what it must hold.
const MARGIN: usize = 400;

/// The statements that come closest to a claim, best first. `phrases` are the places of each required phrase.
pub fn compare<'a>(page: &'a Page, wording: &'a Wording, phrases: &[Hits]) -> Vec<Comparison<'a>> {
    let candidates = candidates(page, wording, phrases).into_iter();
    let mut compared: Vec<_> = candidates.map(|statement| Comparison::new(page, wording, statement, phrases)).collect();
    compared.sort_by_cached_key(|comparison| Reverse((rank(comparison) * 100.0) as i32));
    compared
}

/// The statements that have most of the query, with or without its phrases.
fn closest_to_query<'a>(page: &'a Page, wording: &'a Wording, phrases: &[Hits]) -> Vec<Comparison<'a>> {
    let candidates = candidates(page, wording, &[]).into_iter().take(RIVALS);
    candidates.map(|statement| Comparison::new(page, wording, statement, phrases)).collect()
}

pub fn decide<'a>(compared: &[Comparison<'a>], phrases: &[Hits]) -> Verdict {
    let closest = OnceCell::new();
    let examined = |c: &Comparison<'a>| {
        let closest = || closest.get_or_init(|| closest_to_query(c.page, c.wording, phrases)).as_slice();
        let is_near = c.score() >= c.weigh(|_| true) * WORTH_SHOWING;
        let nearest = is_near.then(|| c.page.statements[c.statement].bytes.clone());
        let verdict = examine(c, phrases).and_then(|support| rivals::check(c, closest).map(|()| support));
        verdict.map_err(|miss| Miss { nearest: miss.nearest.or(nearest), ..miss })
    };
    let mut verdicts: Vec<Verdict> = compared.iter().map(examined).collect();
    let Some(best) = verdicts.iter().position(Result::is_ok) else {
        let miss = verdicts.into_iter().filter_map(Result::err).next().filter(|miss| miss.nearest.is_some());
        return Err(
            miss.unwrap_or_else(|| OpenReason::NotStated.because("No passage holds the claim's words together."))
        );
    };
    let overrules = |other: &usize| {
        let reason = verdicts[*other].as_ref().err().map(|miss| miss.reason);
        reason.is_some_and(|reason| overrules(&compared[*other], reason, &compared[best], *other < best))
    };
    let chosen = (0..compared.len()).find(overrules).unwrap_or(best);
    verdicts.swap_remove(chosen)
}

/// A loose match does not stand against a statement that says otherwise, and has words that the match lacks.
fn overrules(other: &Comparison, reason: OpenReason, best: &Comparison, ranks_higher: bool) -> bool {
    let is_word = |index: usize| !best.wanted[index].token.is_figure() && !best.wanted[index].token.is_unit();
    let words = || (0..best.found.len()).filter(|index| is_word(*index));
    let has_all = words().all(|index| other.is_firm(index) || !best.is_firm(index));
    let has_more = words().any(|index| other.is_firm(index) && !best.is_firm(index));
    let is_here = |c: &Comparison, index| c.place(index).is_some();
    // It says all that the match says, of a name that the match only inherits.
    let says_more = words().all(|index| is_here(other, index) || !is_here(best, index))
        && words().any(|index| best.wanted[index].is_name && is_here(other, index) && !is_here(best, index));
    let has_rival_figure = || other.unclaimed().any(|(_, slot)| best.wanted.iter().any(|own| own.is_like(slot)));
    let lends_words =
        best.found.iter().any(|found| matches!(found, Found::Nearby(_, from) if *from == other.statement));
    match reason {
        OpenReason::OtherSubject => ranks_higher && has_all && has_more,
        OpenReason::OtherFigure => has_all && ((ranks_higher && has_more) || (says_more && has_rival_figure())),
        OpenReason::Contradicted => {
            let is_close = (other.shares_figure() || !best.shares_figure())
                && other.weigh(|index| is_word(index) && other.is_firm(index)) >= best.weigh(is_word) * 0.6;
            (has_more && (lends_words || is_close)) || other.score() >= best.score()
        }
        _ => false,
    }
}

/// Of equal matches, the best says more than the claim's own words, as a heading or a link does not.
fn rank(c: &Comparison) -> f32 {
    let is_heading = matches!(c.page.statements[c.statement].role, Role::Heading(_));
    let bonuses = [
        (c.unclaimed().next().is_some(), 0.3),
        (c.unclaimed().any(|(_, slot)| slot.is_figure()), 0.15),
        (!is_heading, 0.5),
    ];
    c.score() + bonuses.into_iter().filter(|(applies, _)| *applies).map(|(_, bonus)| bonus).sum::<f32>()
}

fn examine(c: &Comparison, phrases: &[Hits]) -> Verdict {
    conflicts::check(c)?;
    if !has_enough(c) {
        let lacking: Vec<_> = c.words(|index| !c.is_firm(index)).iter().map(|words| format!("{words:?}")).collect();
        return Err(OpenReason::NotStated.because(match lacking.is_empty() {
            true => "No passage holds the claim's words together.".into(),
            false => format!("The nearest passage does not say {}.", lacking.join(", ")),
        }));
    }
    if c.wording.demand.is_some_and(|value| !c.gives(value)) {
        return Err(OpenReason::NoValue.because("The nearest passage names it, but gives no value."));
    }
    Ok(Support { excerpt: cut(c, phrases)?, unmatched: c.words(|index| c.is_missing(index)) })
}

/// Enough of the claim's words must be there, and enough of those in the statement itself.
fn has_enough(c: &Comparison) -> bool {
    let is_word = |index: usize| !c.wanted[index].is_name && !c.wanted[index].is_figure();
    let (whole, missing) = (c.weigh(|_| true), c.weigh(|index| c.is_missing(index)));
    let has_own = c.found.iter().any(|found| matches!(found, Found::Here(_) | Found::Implied));
    // A word from a neighbouring sentence counts half.
    let lacking = (c.weigh(|index| is_word(index) && c.is_missing(index))
        + c.weigh(|index| is_word(index) && !c.is_firm(index)))
        / 2.0;
    if missing > 0.0 && c.page.header(c.statement).is_some() && !names_row(c) {
        return false;
    }
    let lacks_crux = c.wanted.iter().enumerate().any(|(index, slot)| {
        let is_unit_of_figure = index > 0 && c.wanted[index - 1].unit.is_some();
        let is_needed = is_unit_of_figure || slot.token.force == Force::Place;
        (slot.token.force == Force::Decisive && !c.is_firm(index)) || (is_needed && c.is_missing(index))
    });
    match c.wording.style {
        Style::Assertion => {
            let is_mostly_here = c.weigh(|index| is_word(index) && c.is_firm(index)) >= c.weigh(is_word) / 2.0;
            // With no figure or phrase to go by, the claim's point is its last word, and little may be inherited.
            let is_anchored = c.shares_figure() || c.wording.demand.is_some() || !c.held.is_empty();
            let makes_its_point = c.found.last().is_some_and(|last| !matches!(last, Found::Nowhere))
                && c.weigh(|index| c.place(index).is_some()) >= whole * LEAST_OWN_SHARE;
            has_own
                && is_mostly_here
                && (is_anchored || makes_its_point)
                && !lacks_crux
                && lacking <= whole * ASSERTION_SLACK
        }
        Style::Question if c.wording.phrases.is_empty() => {
            let lacks_thing = (0..c.found.len()).any(|index| match c.found[index] {
                Found::Nowhere => c.wanted[index].token.kind == Kind::Word && !c.wording.is_verbal(index),
                Found::Elsewhere => c.wording.name_around(index).all(|part| c.place(part).is_none()),
                _ => false,
            });
            (has_own || c.wording.demand.is_some()) && !lacks_crux && !lacks_thing && lacking <= whole * QUESTION_SLACK
        }
        // A phrase that is only a figure does not say what the figure is, so then a word of the query must.
        _ => {
            let phrase_words =
                c.wording.phrases.iter().flatten().filter(|slot| !slot.token.is_figure() && !slot.token.is_unit());
            let phrase_words: f32 = phrase_words.map(Slot::weight).sum();
            let is_located =
                c.weigh(|index| is_word(index) && !c.is_missing(index)) >= (c.weigh(is_word) / 3.0).min(1.0);
            (!c.phrase_places.is_empty() || has_own)
                && (is_located || phrase_words >= 3.0 || (phrase_words >= 1.0 && missing < whole))
        }
    }
}

/// Whether the claim has a word of a table row's own, and not only of its header.
fn names_row(c: &Comparison) -> bool {
    let is_own_word = |slot: &Slot| !slot.is_label && (slot.cell == 1 || !(slot.is_figure() || slot.token.is_unit()));
    c.said.iter().zip(&c.claimed).any(|(slot, claimed)| *claimed && is_own_word(slot))
}

/// The excerpt: the statement, every phrase, and as far as they fit, what it inherits and the rest of its paragraph.
fn cut(c: &Comparison, phrases: &[Hits]) -> Result<Range<usize>, Miss> {
    let statements = &c.page.statements;
    let statement = &statements[c.statement];
    let mut excerpt = Excerpt::new(c.page.text, statement.bytes.clone());
    let mut sources: Vec<usize> = c.page.header(c.statement).into_iter().collect();
    for (phrase, hits) in c.wording.phrases.iter().zip(phrases) {
        let mut close = nearest(hits, &statement.bytes).into_iter();
        let Some(hit) = close.find(|hit| excerpt.clone().take(hit) && belongs(c, phrase, hit)) else {
            return Err(OpenReason::NotStated.because("The required phrases are not together in one passage about it."));
        };
        excerpt.take(hit);
        sources.push(c.page.statement_at(hit.start));
    }
    sources.extend(c.found.iter().filter_map(Found::lender));
    for source in sources {
        excerpt.take(&statements[source].bytes);
    }
    excerpt.take_within(&statement.line, MARGIN);
    // What keywords or a heading point at often follows them.
    if !matches!(statement.role, Role::Row(_)) && !c.said.iter().any(Slot::is_figure) {
        let following = statements[c.statement + 1..].iter().take(3);
        let is_close = |end: usize| end - statement.bytes.end <= MARGIN;
        for next in
            following.take_while(|next| matches!(next.role, Role::Sentence | Role::Row(_)) && is_close(next.bytes.end))
        {
            excerpt.take(&next.bytes);
        }
    }
    Ok(excerpt.bytes)
}

/// A phrase in another statement must not be negated there, nor be a figure for another subject or in place of ours.
fn belongs(c: &Comparison, phrase: &[Slot], hit: &Range<usize>) -> bool {
    let other = c.page.statement_at(hit.start);
    let has_rival = |figure: &Slot| c.unclaimed().any(|(_, slot)| slot.is_like(figure));
    if other == c.statement || c.page.header(c.statement) == Some(other) {
        return true;
    }
    if c.page.headings(c.statement).any(|heading| heading == other) {
        return !phrase.iter().any(|figure| figure.unit.is_some() && has_rival(figure));
    }
    let there = Comparison::new(c.page, c.wording, other, &[vec![hit.clone()]]);
    if !phrase.iter().any(Slot::is_figure) {
        return conflicts::negation::check(&there).is_ok();
    }
    !phrase.iter().any(has_rival) && conflicts::check(&there).is_ok()
}
