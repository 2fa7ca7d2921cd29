//! Finds the row of a calendar that a time anchor selects.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::align::align;
use super::excerpt::{Excerpt, inside};
use super::page::{Page, Role};
use super::token::{Form, Kind, Token};
use super::wording::Wording;
use super::{OpenReason, Support, Verdict};
use crate::research::dates::Date;

/// How many lines below a bare date may describe its event.
const DESCRIPTION_LINES: usize = 6;

/// A date after one of these words is that of a document, not of an event.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u:updated?|published|released|posted|modified|revised)(?: on| at)?[:： ]*$|(?:更新|发布|修改|發布|公開)(?:于|时间|日期|日)[:： ]*$|更新[:： ]*$")
        .expect("the pattern is valid")
});

struct Event {
    date: Date,
    statements: Range<usize>,
    bytes: Range<usize>,
    /// The statement that gave the year, and the header of the table.
    leads: [Option<usize>; 2],
}

/// `anchor` is a month, or the day after which the first event is wanted. `markers` and `hits` are the places of
/// the scope's phrases and the required ones.
pub fn find(
    page: &Page,
    wording: &Wording,
    anchor: Date,
    markers: &[Vec<Range<usize>>],
    hits: &[Vec<Range<usize>>],
) -> Verdict {
    let all = events(page);
    let in_row = |event: &Event, hits: &[Range<usize>]| !inside(hits, &event.bytes).is_empty();
    // A phrase that some row has tells rows apart. Any other must be in what leads up to the row.
    let is_selective = |hits: &[Range<usize>]| all.iter().any(|event| in_row(event, hits));
    let (row_markers, lead_markers): (Vec<_>, Vec<_>) = markers.iter().partition(|hits| is_selective(hits));
    let excerpt_of = |event: &Event| {
        let mut excerpt = Excerpt::new(page.text, page.statements[event.statements.start].bytes.clone());
        let section = page.statements[event.statements.start].heading;
        let is_above = |hits: &&Vec<Range<usize>>| {
            let hit = hits[..hits.partition_point(|hit| hit.start < event.bytes.start)].last();
            let is_ours = |hit: &&Range<usize>| {
                let at = page.statement_at(hit.start);
                page.statements[at].heading == section
                    || page.headings(event.statements.start).any(|heading| {
                        heading == at
                            || page.statements[at].heading == Some(heading)
                                && !matches!(page.statements[at].role, Role::Heading(_))
                    })
            };
            hit.filter(is_ours).is_some_and(|hit| excerpt.take(hit))
        };
        (lead_markers.iter().all(is_above) && excerpt.take(&event.bytes)).then_some(excerpt)
    };
    let overlap = |event: &Event| {
        let said: Vec<_> =
            event.statements.clone().flat_map(|statement| page.read(statement)).filter(|slot| !slot.is_label).collect();
        let places = align(&wording.slots, &said);
        wording
            .slots
            .iter()
            .zip(places)
            .filter(|(slot, place)| place.is_some() && !slot.token.is_figure())
            .map(|(slot, _)| slot.weight())
            .sum::<f32>()
    };
    let marked = all.iter().filter(|event| row_markers.iter().all(|hits| in_row(event, hits)));
    let mut related: Vec<_> =
        marked.map(|event| (event, if row_markers.is_empty() { overlap(event) } else { 0.0 })).collect();
    // With no marker in the rows, the query's words tell the events that are meant from the others.
    let most = related.iter().map(|(_, overlap)| *overlap).fold(0.0, f32::max);
    related.retain(|(event, overlap)| {
        let is_due = match anchor.day {
            Some(_) => event.date > anchor,
            None => (event.date.year, event.date.month) == (anchor.year, anchor.month),
        };
        is_due && (most == 0.0 || *overlap > most / 2.0)
    });
    related.sort_by(|(one, one_overlap), (other, other_overlap)| match anchor.day {
        Some(_) => one.date.cmp(&other.date),
        None => other_overlap.total_cmp(one_overlap),
    });

    let selective: Vec<bool> = hits.iter().map(|hits| is_selective(hits)).collect();
    let mut first: Option<&Event> = None;
    for (event, mut excerpt) in related.iter().filter_map(|(event, _)| Some((*event, excerpt_of(event)?))) {
        if anchor.day.is_some() && first.is_some_and(|first| first.date < event.date) {
            break;
        }
        first.get_or_insert(event);
        let holds = |(hits, is_selective): (&Vec<Range<usize>>, &bool)| {
            let before = &hits[..hits.partition_point(|hit| hit.start < event.bytes.start)];
            in_row(event, hits) || (!is_selective && excerpt.take_nearest(before))
        };
        if hits.iter().zip(&selective).all(holds) {
            for lead in event.leads.into_iter().flatten() {
                excerpt.take(&page.statements[lead].bytes);
            }
            return Ok(Support { excerpt: excerpt.bytes, unmatched: Vec::new() });
        }
    }
    Err(match first {
        Some(event) => super::Miss {
            nearest: Some(page.statements[event.statements.start].bytes.clone()),
            ..OpenReason::NotStated.because("The row that the anchor selects lacks a required phrase.")
        },
        None => OpenReason::NotStated.because("No dated row at the anchor's time has the scope's phrases."),
    })
}

/// Every dated row of the page, in order.
fn events(page: &Page) -> Vec<Event> {
    let mut events: Vec<Event> = Vec::new();
    // The last year and month that stood in a line of their own, each with that line.
    let mut year: Option<(u16, usize)> = None;
    let mut month: Option<(u8, usize)> = None;
    let mut lines_left = 0;
    for (index, statement) in page.statements.iter().enumerate().filter(|(_, statement)| statement.role != Role::Echo) {
        let tokens = page.tokens(index);
        let content: Vec<&Token> = tokens.iter().filter(|token| token.is_content()).collect();
        let is_heading = matches!(statement.role, Role::Heading(_));
        let is_stamp = |token: &Token| {
            let start =
                page.text.ceil_char_boundary((token.start as usize).saturating_sub(24).max(statement.bytes.start));
            STAMP.is_match(&page.text[start..token.start as usize])
        };
        let first_date = content
            .iter()
            .find_map(|token| if let Kind::Date(date) = token.kind { Some((date, is_stamp(token))) } else { None });
        let day_at = |at: usize| {
            content.get(at).and_then(|token| {
                page.text[token.bytes()].parse::<u32>().ok().filter(|_| token.kind == Kind::Number(Form::Whole))
            })
        };
        let is_bare = content.iter().filter(|token| !token.is_figure()).count() <= 1;
        let (date, start) = match (first_date, month) {
            (Some((_, true)), _) => (None, index),
            (Some((date, _)), _) if date.day.is_some() => (Some(date), index),
            // "| March | 17-18 |"
            (Some((date, _)), _) => {
                let last = content.iter().take_while(|token| matches!(token.kind, Kind::Date(_))).count();
                (
                    day_at(last)
                        .filter(|_| last > 0)
                        .and_then(|day| Date::new(date.year.map(u32::from), date.month.into(), Some(day))),
                    index,
                )
            }
            (None, Some((month, line))) if is_bare || line + 1 == index || matches!(statement.role, Role::Row(_)) => {
                let date = day_at(0).and_then(|day| Date::new(None, month.into(), Some(day)));
                (date, if line + 1 == index { line } else { index })
            }
            _ => (None, index),
        };
        let is_label =
            date.is_none() && first_date.is_none_or(|(_, is_stamp)| !is_stamp) && (is_heading || content.len() <= 8);
        let own_year = content
            .iter()
            .find_map(|token| token.year())
            .filter(|_| is_label && (is_heading || lines_left == 0 || content[0].year().is_some()));
        let own_month = first_date.filter(|_| is_label && is_bare).map(|(date, _)| date.month);
        if let Some(date) = date {
            let date = Date { year: date.year.or(year.map(|(year, _)| year)), ..date };
            let bytes = page.statements[start].bytes.start..statement.bytes.end;
            lines_left =
                if (is_bare || is_heading) && !matches!(statement.role, Role::Row(_)) { DESCRIPTION_LINES } else { 0 };
            events.push(Event {
                date,
                statements: start..index + 1,
                bytes,
                leads: [year.map(|(_, line)| line), page.header(index)],
            });
        } else if own_year.is_some() || own_month.is_some() || is_heading {
            year = own_year.map(|year| (year, index)).or(year);
            (month, lines_left) = (own_month.map(|month| (month, index)), 0);
        } else if let Some(event) = events.last_mut().filter(|event| event.statements.end == index)
            && (lines_left > 0 || statement.line.start < event.bytes.end)
            && statement.bytes.end - event.bytes.start <= 1500
        {
            (event.statements.end, event.bytes.end) = (index + 1, statement.bytes.end);
            lines_left = lines_left.saturating_sub(1);
        }
    }
    events.retain(|event| event.date.year.is_some());
    events
}
