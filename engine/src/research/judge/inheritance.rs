//! What a statement leaves unsaid because its headings, its neighbours or the page's title say it.

use super::align::align;
use super::comparison::{Comparison, Found};
use super::lexer::date_token;
use super::lines::is_item;
use super::page::Role;
use super::reading::Slot;
use super::token::{Kind, Marker, Term, Token};
use super::wording::Style;

/// How many statements back a sentence may refer.
const REACH: usize = 3;
/// The most slots of a line that is only a label, such as a plan's name on its card.
const LABEL_SLOTS: usize = 4;

/// A heading that says more than this is a headline.
const HEADLINE_WORDS: f32 = 7.0;

/// Fills the gaps of a comparison, from the nearest surroundings to the farthest.
pub fn inherit(c: &mut Comparison) {
    let (page, wanted) = (c.page, c.wanted);
    for heading in page.headings(c.statement) {
        let said = page.read(heading);
        // A headline is a statement of its own, and its verbs do not hold for all that follows.
        let is_headline = said.iter().map(Slot::weight).sum::<f32>() > HEADLINE_WORDS;
        adopt(c, &said, |_, slot| match is_headline && !slot.is_name && !slot.is_figure() {
            true => Some(Found::Nearby(slot, heading)),
            false => Some(Found::Above(slot, Some(heading))),
        });
    }
    let is_about_other = look_back(c);
    look_ahead(c);
    for (index, slot) in wanted.iter().enumerate() {
        if let Some((other, _)) =
            unit_below(c, slot).filter(|(_, unit)| c.is_missing(index) && *unit == slot.token.term)
        {
            c.found[index] = Found::Above(*slot, Some(other));
        }
    }

    let first_name = wanted.iter().take(2).position(|slot| slot.is_name);
    let subject = first_name.map_or(0..0, |index| c.wording.name_around(index));
    let is_barred = |index: usize| {
        wanted[index].is_name
            && (heads_other_section(c, &wanted[index]) || (is_about_other && subject.contains(&index)))
    };
    let allowed: Vec<bool> = (0..wanted.len()).map(|index| !is_barred(index)).collect();
    adopt(c, &page.topic, |index, slot| {
        let is_lent =
            wanted[index].is_name || wanted[index].is_figure() || page.topic.len() <= 2 * HEADLINE_WORDS as usize;
        (allowed[index] && is_lent).then_some(Found::Above(slot, None))
    });
    for (index, slot) in wanted.iter().enumerate() {
        if !c.is_missing(index) || !allowed[index] {
            continue;
        }
        if c.wording.scope.contains(&slot.token.term) || is_page_date(c, slot) {
            c.found[index] = Found::Above(*slot, None);
        } else if is_name_from_elsewhere(c, index, subject.contains(&index)) {
            c.found[index] = Found::Elsewhere;
        }
    }
}

/// Reads back until the subject changes. Gives whether a pronoun or a label ties the statement to some other name.
fn look_back(c: &mut Comparison) -> bool {
    let page = c.page;
    let is_row = |statement: usize| matches!(page.statements[statement].role, Role::Row(_));
    let mut opening = page.tokens(c.statement).iter().take_while(|token| !token.is_content());
    let refers_back = opening.any(|token| token.kind == Kind::Pronoun);
    let start = if is_row(c.statement) { page.table_start(c.statement) } else { c.statement };
    let earlier: Vec<_> = (0..start).rev().take(REACH).take_while(|other| is_prose_of_section(c, *other)).collect();
    for other in earlier {
        let said = page.read(other);
        let is_label = said.len() <= LABEL_SLOTS
            && said.iter().any(|slot| slot.is_name)
            && said.iter().all(|slot| slot.is_name || slot.is_figure());
        let leads_in = is_label
            || page.statements[other].role == Role::Question
            || page.text[page.statements[other].bytes.clone()].ends_with([':', '：']);
        let has_own_figure = !refers_back && has_rival_figure(c, &said);
        let has_other_subject = (!page.is_east_asian || c.said.first().is_some_and(|own| own.is_name && c.claimed[0]))
            && said.first().is_some_and(|first| first.is_name && !c.wording.has(first));
        if !has_own_figure && (leads_in || !is_other_item(c, other)) {
            adopt(c, &said, |_, slot| match leads_in {
                true => Some(Found::Above(slot, Some(other))),
                false => (slot.is_name || !has_other_subject).then_some(Found::Nearby(slot, other)),
            });
        }
        if is_label || has_other_subject || has_own_figure {
            return has_other_subject && (is_label || (refers_back && other + 1 == start));
        }
    }
    false
}

/// Each item of a list speaks for itself, but for one such as "Default: 30", which gives a value.
fn is_other_item(c: &Comparison, other: usize) -> bool {
    let [own, other] = [c.statement, other].map(|statement| c.page.statements[statement].line.clone());
    let gives_value = c.shares_figure() || c.wording.demand.is_some();
    own != other && !gives_value && is_item(&c.page.text[own]) && is_item(&c.page.text[other])
}

/// The next sentence of the paragraph may supply words, but no name.
fn look_ahead(c: &mut Comparison) {
    let (page, wanted, next) = (c.page, c.wanted, c.statement + 1);
    if is_prose_of_section(c, next) && page.statements[next].line == page.statements[c.statement].line {
        let said = page.read(next);
        if !has_rival_figure(c, &said) {
            adopt(c, &said, |index, slot| (!wanted[index].is_name).then_some(Found::Nearby(slot, next)));
        }
    }
}

/// As in "Default: 30", and below it "Unit: milliseconds": that statement, and its unit of the same sort as `wanted`.
pub fn unit_below(c: &Comparison, wanted: &Slot) -> Option<(usize, Term)> {
    wanted.token.is_unit().then_some(())?;
    let below = (c.statement + 1..).take(REACH).take_while(|other| is_prose_of_section(c, *other));
    below.filter(|other| !c.page.tokens(*other).iter().any(Token::is_figure)).find_map(|other| {
        Some((other, c.page.tokens(other).iter().find(|token| token.family == wanted.token.family)?.term))
    })
}

fn is_prose_of_section(c: &Comparison, other: usize) -> bool {
    let section = c.page.statements[c.statement].heading;
    let other = c.page.statements.get(other);
    other.is_some_and(|other| other.heading == section && matches!(other.role, Role::Sentence | Role::Question))
}

/// Whether `other` has a figure of the sort that the claim takes from our statement. Its words then go with that one.
fn has_rival_figure(c: &Comparison, other: &[Slot]) -> bool {
    let mut ours = c.said.iter().zip(&c.claimed).filter(|(_, claimed)| **claimed);
    ours.any(|(figure, _)| other.iter().any(|slot| slot.is_like(figure) && !c.wording.has(slot)))
}

/// Fills gaps from `other`. A number from a neighbour must come with a word that is beside it in the claim.
fn adopt(c: &mut Comparison, other: &[Slot], found: impl Fn(usize, Slot) -> Option<Found>) {
    if !(0..c.found.len()).any(|index| c.is_missing(index)) {
        return;
    }
    let places = align(c.wanted, other);
    for (index, place) in places.iter().enumerate().filter_map(|(index, place)| Some((index, (*place)?))) {
        let Some(found) = found(index, other[place]).filter(|_| c.is_missing(index)) else { continue };
        let is_beside = |neighbour: usize| {
            let there = places.get(neighbour).copied().flatten();
            there.is_some_and(|there| there.abs_diff(place) <= 2 && !c.wanted[neighbour].token.is_unit())
        };
        let needs_company = c.wanted[index].is_figure() && matches!(found, Found::Nearby(..));
        if !needs_company || [index.wrapping_sub(1), index + 1, index + 2].into_iter().any(is_beside) {
            c.found[index] = found;
        }
    }
}

/// Whether a name has a section of its own beside the statement's, so that the title does not speak for both.
fn heads_other_section(c: &Comparison, name: &Slot) -> bool {
    let statements = &c.page.statements;
    let is_beside = |other: &usize| {
        c.page.headings(c.statement).any(|own| own != *other && statements[own].role == statements[*other].role)
    };
    c.wording.headed(name).iter().any(is_beside)
}

/// The page's own date stands for a year, for a keyword query's date, and for "on Tuesday" or "today".
fn is_page_date(c: &Comparison, wanted: &Slot) -> bool {
    c.page.dateline.dates.iter().take(2).any(|date| {
        let names = ["today", "今天", date.weekday().unwrap_or("today")];
        let names_the_day = || c.said.iter().any(|slot| names.contains(&&c.page.text[slot.token.bytes()]));
        wanted.token.is_stated_by(&date_token(0..0, *date))
            && (c.wording.style != Style::Assertion || matches!(wanted.token.kind, Kind::Number(_)) || names_the_day())
    })
}

/// "Cook" stands for the page's "Tim Cook". A name that the page is about may be left out, unless it is the subject.
fn is_name_from_elsewhere(c: &Comparison, index: usize, is_subject: bool) -> bool {
    let wanted = &c.wanted[index];
    if !wanted.is_name || wanted.token.kind == Kind::Tier || wanted.token.family != 0 {
        return false;
    }
    let here = c.wording.name_around(index).filter(|part| c.place(*part).is_some());
    let here: Vec<_> = here.map(|part| c.wanted[part].token.term).collect();
    if here.is_empty() {
        return !is_subject
            && c.wanted[c.wording.name_around(index).start].marker != Some(Marker::By)
            && c.wording.mentions(wanted) > 1
            && !matches!(c.page.statements[c.statement].role, Role::Row(_));
    }
    c.wording.companions(wanted).any(|term| here.contains(&term))
}
