//! Whether a statement gives a claim's numbers and dates, and gives them for the same things.

use super::Check;
use crate::research::judge::OpenReason;
use crate::research::judge::comparison::Comparison;
use crate::research::judge::lexicon::Lexicon;
use crate::research::judge::reading::Slot;
use crate::research::judge::token::{Form, Kind};
use crate::research::judge::wording::Style;

pub fn check(c: &Comparison) -> Check {
    if let Some(index) = (0..c.found.len()).find(|index| c.wanted[*index].token.is_figure() && !is_given(c, *index)) {
        let figure = c.wording.quote(index);
        return Err(OpenReason::OtherFigure.because(format!("The nearest passage does not give {figure} for it.")));
    }
    let in_phrases = c.phrase_places.iter().map(|place| (None, *place));
    let claimed = c.placed().map(|(index, place)| (Some(index), place)).chain(in_phrases).collect();
    let attribution = Attribution { c, segments: segments(c), claimed };
    match attribution
        .claimed
        .iter()
        .find(|(index, place)| c.said[*place].is_figure() && attribution.is_wrong(*index, *place))
    {
        Some((index, _)) => {
            let figure = index.map_or("the required figure".into(), |index| c.wording.quote(index));
            Err(OpenReason::OtherFigure.because(format!("The nearest passage gives {figure} for something else.")))
        }
        None => Ok(()),
    }
}

/// A figure must have the same role, "from" or "to". It may be inherited only if the statement has no rival to it.
fn is_given(c: &Comparison, index: usize) -> bool {
    let wanted = &c.wanted[index];
    if let Some(place) = c.place(index) {
        let has_other_role = wanted.marker.zip(c.said[place].marker).is_some_and(|(ours, theirs)| ours != theirs);
        // "6th Avenue" counts nothing.
        let is_ordinal = |written: &str| {
            ["st", "nd", "rd", "th"].iter().any(|ending| written.ends_with(ending))
                && written.starts_with(char::is_numeric)
        };
        let is_count = c.wording.spell(index..index + 1).bytes().all(|byte| byte.is_ascii_digit());
        if is_count && c.wording.style == Style::Assertion && is_ordinal(&c.page.text[c.said[place].token.bytes()]) {
            return false;
        }
        return !has_other_role || wanted.token.year().is_some();
    }
    // A version from a heading is not rivalled by every count below it.
    let is_dotted = |slot: &Slot| slot.token.kind == Kind::Number(Form::Dotted);
    let is_rival = |other: &Slot| other.is_like(wanted) && is_dotted(other) == is_dotted(wanted) && !other.is_label;
    let takes_its_place = |place: usize| {
        let other = &c.said[place];
        other.is_like(wanted)
            || (!wanted.is_figure() && other.token.term == Lexicon::term("last"))
            || (other.is_figure() && (!wanted.is_figure() || (index > 0 && other.unit == wanted.unit)))
    };
    // A year among keywords is a hint for the search, unless the page says that it is of another.
    let is_hint = c.wording.style == Style::Keywords && wanted.token.year().is_some() && c.page.dateline.year.is_none();
    !c.unclaimed().any(|(_, other)| is_rival(other))
        && !c.stand_ins(index..index + 1).any(takes_its_place)
        && (!c.is_missing(index) || !wanted.is_figure() || is_hint)
}

/// Each slot's segment: a clause with a figure and the clauses without one before it, within one cell.
fn segments(c: &Comparison) -> Vec<usize> {
    let (mut segment, mut has_figure) = (0, false);
    let segment_of = |(place, slot): (usize, &Slot)| {
        let before = &c.said[place.saturating_sub(1)];
        if before.cell != slot.cell || (before.clause != slot.clause && has_figure) {
            (segment, has_figure) = (segment + 1, false);
        }
        let is_part_of_name = slot.touches && before.is_name && slot.unit.is_none() && !c.page.is_east_asian;
        has_figure |= slot.is_figure() && !is_part_of_name;
        segment
    };
    c.said.iter().enumerate().map(segment_of).collect()
}

/// In "A costs $20 and B costs $5", which words go with which figure.
struct Attribution<'a> {
    c: &'a Comparison<'a>,
    segments: Vec<usize>,
    /// The places that the query has, each with its slot there, and those that a phrase has.
    claimed: Vec<(Option<usize>, usize)>,
}

impl Attribution<'_> {
    /// Whether the claim's words go with a rival of the figure at `place`.
    fn is_wrong(&self, index: Option<usize>, place: usize) -> bool {
        let (c, figure) = (self.c, &self.c.said[place]);
        let is_word = |place: usize| !c.said[place].is_figure() && !c.said[place].token.is_unit();
        let words = self.claimed.iter().filter(|(other, place)| is_word(*place) && self.describes(*other, index));
        let words: Vec<_> = words.map(|(_, place)| *place).collect();
        let is_rival = |other: &usize| {
            let slot = &c.said[*other];
            slot.is_like(figure) && !figure.token.is_stated_by(&slot.token) && (index.is_some() || !c.claimed[*other])
        };
        let rivals: Vec<_> = (0..c.said.len()).filter(is_rival).collect();
        if rivals.iter().any(|rival| rival.abs_diff(place) <= 2) && self.is_respective() {
            let is_listed = |rival: &usize| rival.abs_diff(place) <= 6;
            return self.is_out_of_turn(place, &rivals.into_iter().filter(is_listed).collect::<Vec<_>>());
        }
        rivals.into_iter().any(|rival| match self.segments[rival] == self.segments[place] {
            true => index.is_some_and(|index| self.counts_other_thing(index, place, rival)),
            false => self.has_words_of(rival, place, &words),
        })
    }

    fn is_respective(&self) -> bool {
        let text = &self.c.page.text[self.c.page.statements[self.c.statement].bytes.clone()];
        text.contains("respectively") || text.contains("分别")
    }

    /// In "A and B cost $20 and $5 respectively", the claim must name the item whose turn the figure is.
    fn is_out_of_turn(&self, figure: usize, rivals: &[usize]) -> bool {
        let (c, later) = (self.c, rivals.iter().filter(|rival| **rival > figure).count());
        let starts_name =
            |place: &usize| c.said[*place].is_name && !(c.said[*place].touches && c.said[*place - 1].is_name);
        let item = (0..figure.min(rivals[0])).rev().filter(starts_name).nth(later);
        let is_in_item = |place: &usize| c.said[*place].is_name && (Some(*place) == item || c.said[*place].touches);
        !item.is_some_and(|start| (start..c.said.len()).take_while(is_in_item).any(|place| c.claimed[place]))
    }

    /// Whether the query's slot `word` speaks of its slot `figure`, and not of another of its figures.
    fn describes(&self, word: Option<usize>, figure: Option<usize>) -> bool {
        let (Some(word), Some(figure), wanted) = (word, figure, self.c.wanted) else { return true };
        let mut others = (0..wanted.len()).filter(|other| *other != figure && wanted[*other].is_like(&wanted[figure]));
        !others.any(|other| {
            (word.min(figure)..word.max(figure)).contains(&other)
                || (wanted[other].clause == wanted[word].clause && wanted[figure].clause != wanted[word].clause)
        })
    }

    /// "38 points" is not in "38 tries for 24 points".
    fn counts_other_thing(&self, index: usize, figure: usize, rival: usize) -> bool {
        let after = |slots: &[Slot], at: usize| at + 1 + usize::from(slots[at].unit.is_some());
        let (c, counted) = (self.c, after(&self.c.said, figure));
        c.place(after(c.wanted, index)) == Some(after(&c.said, rival))
            && c.said.get(counted).is_some_and(|word| word.touches)
            && c.is_unclaimed(counted)
    }

    fn has_words_of(&self, rival: usize, figure: usize, words: &[usize]) -> bool {
        let (c, own, theirs) = (self.c, self.segments[figure], self.segments[rival]);
        let only_in = |segment: usize, other: usize| {
            words.iter().copied().filter(move |word| self.segments[*word] == segment && !self.repeats(other, *word))
        };
        let extras = c
            .unclaimed()
            .filter(|(place, slot)| self.segments[*place] == own && !slot.token.is_unit() && !slot.is_figure());
        let extras: Vec<_> = extras.map(|(place, _)| place).collect();
        let is_singled_out = only_in(own, theirs).next().is_some();
        only_in(theirs, own).any(|word| {
            let has_own_name =
                extras.iter().any(|place| c.is_other_name(*place) && (*place < figure) == (word < rival));
            // "A costs $20, or $200 a year."
            let is_shared_subject = word < rival && rival < figure && extras.iter().all(|place| *place > figure);
            // "It is 3.8%, against an average of 3%."
            let labels_rival = (figure..rival).contains(&word)
                && c.said[word].clause == c.said[rival].clause
                && c.said[figure].unit.is_some()
                && !c.claimed[rival];
            (c.said[word].is_name && has_own_name) || labels_rival || !(is_singled_out || is_shared_subject)
        })
    }

    /// Whether a segment has the word at `place` too. A glyph must come with one of its neighbours.
    fn repeats(&self, segment: usize, place: usize) -> bool {
        let said = &self.c.said;
        let term = |place: usize| said.get(place).map(|slot| slot.token.term);
        (0..said.len()).filter(|other| self.segments[*other] == segment && term(*other) == term(place)).any(|other| {
            said[place].token.kind != Kind::Glyph
                || term(other + 1) == term(place + 1)
                || term(other.wrapping_sub(1)) == term(place.wrapping_sub(1))
        })
    }
}
