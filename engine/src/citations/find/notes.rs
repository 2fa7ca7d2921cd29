//! Numbered references and footnotes: turns each marker into a citation of what its entry names.

use std::collections::HashMap;
use std::ops::Range;

use super::cues::patterns;
use super::layout::{Layout, covering, index_at};
use super::names::merge;
use super::{Citation, MAX_CITATIONS, Role, Shape, Target};

/// The most sources that one entry, or one marker, stands for.
const MOST_PER_NOTE: usize = 8;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

patterns! {
    MARKER = r"[\[【［](?:\^(?<name>[^\]\s]{1,32})|(?:来源|source|ref|注)? ?(?<numbers>[0-9]{1,3}(?: ?[,，、\-–] ?[0-9]{1,3}){0,8}))[\]】］]",
        r"|<sup>\[?(?<raised>[0-9]{1,3}(?:, ?[0-9]{1,3}){0,8})\]?</sup>|[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}";
    NUMBERED_ITEM = r"^\s*[(（]?([0-9]{1,3})[.)）、]";
}

/// An entry in a list of notes that some marker points at.
pub struct Entry {
    /// From its label to its end.
    pub span: Range<usize>,
    /// Where its first marker stands.
    pub marker: usize,
}

struct Marker {
    span: Range<usize>,
    labels: Vec<String>,
}

/// Moves the citations of each entry to the markers that point at it, and gives those entries in order.
pub fn resolve(layout: &Layout, citations: &mut Vec<Citation>) -> Vec<Entry> {
    let (mut definitions, uses) = split(layout, markers(layout, citations));
    numbered_items(layout, citations, &uses, &mut definitions);
    let (mut cited, mut entries) = (Vec::new(), HashMap::new());
    for marker in &uses {
        for span in marker.labels.iter().filter_map(|label| definitions.get(label)) {
            if cited.len() > MAX_CITATIONS || span.contains(&marker.span.start) {
                continue;
            }
            entries.entry(span.start).or_insert_with(|| Entry { span: span.clone(), marker: marker.span.start });
            let named = named_by(layout, citations, span).into_iter();
            cited.extend(named.map(|citation| Citation { span: marker.span.clone(), ..citation }));
        }
    }
    let mut entries: Vec<Entry> = entries.into_values().collect();
    entries.sort_by_key(|entry| entry.span.start);
    citations.retain(|citation| index_at(&entries, citation.span.start, |entry| &entry.span).is_none());
    merge(citations, cited);
    entries
}

fn markers(layout: &Layout, citations: &[Citation]) -> Vec<Marker> {
    let marker = |found: regex::Captures| {
        let span = found.get_match().range();
        let is_taken = index_at(citations, span.start, |citation| &citation.span).is_some();
        let is_power = found[0].starts_with(|c| SUPERSCRIPTS.contains(c))
            && layout.text[..span.start].ends_with(|c: char| c.is_ascii_digit());
        if is_taken || is_power || covering(&layout.code_spans, span.start).is_some() {
            return None;
        }
        let labels = match (found.name("name"), found.name("numbers").or(found.name("raised"))) {
            (Some(name), _) => vec![name.as_str().into()],
            (_, Some(numbers)) => numbers.as_str().split([',', '，', '、']).flat_map(expand).collect(),
            _ => vec![
                found[0]
                    .chars()
                    .filter_map(|c| SUPERSCRIPTS.chars().position(|d| d == c))
                    .map(|d| d.to_string())
                    .collect(),
            ],
        };
        Some(Marker { span, labels })
    };
    MARKER.captures_iter(&layout.text).filter_map(marker).take(4 * MAX_CITATIONS).collect()
}

/// The labels of `2` or `2-4`.
fn expand(range: &str) -> impl Iterator<Item = String> {
    let mut ends = range.split(['-', '–']).filter_map(|number| number.trim().parse::<u32>().ok());
    let first = ends.next().unwrap_or(0);
    (first..=ends.next().unwrap_or(first)).take(MOST_PER_NOTE).map(|number| number.to_string())
}

/// Parts the markers that open an entry, giving each label's entry, from those that point at one.
fn split(layout: &Layout, markers: Vec<Marker>) -> (HashMap<String, Range<usize>>, Vec<Marker>) {
    let (mut definitions, mut uses) = (HashMap::<String, Range<usize>>::new(), Vec::new());
    let mut last: Option<String> = None;
    for marker in markers {
        let start = marker.span.start;
        let running = last.as_ref().and_then(|label| definitions.get_mut(label)).filter(|last| last.contains(&start));
        let opens_line = !layout.before(start).contains(|c: char| c.is_alphanumeric() || "\"”」".contains(c));
        let has_words = layout.after(marker.span.end).contains(char::is_alphabetic);
        let is_listed = covering(&layout.source_lists, start).is_some();
        if marker.labels.len() > 1 || !has_words || !(opens_line || is_listed || running.is_some()) {
            uses.push(marker);
            continue;
        }
        if let Some(running) = running {
            running.end = start;
        }
        last = marker.labels.into_iter().next();
        definitions.extend(last.clone().map(|label| (label, start..entry_end(layout, start))));
    }
    (definitions, uses)
}

/// An entry runs to the end of its line, and over the indented lines and bare addresses after it.
fn entry_end(layout: &Layout, start: usize) -> usize {
    let lines = &layout.lines[layout.line_index(start)..];
    let continues = |line: &&Range<usize>| {
        let text = &layout.text[(*line).clone()];
        let opens_entry = NUMBERED_ITEM.is_match(text) || text.trim_start().starts_with(['[', '【']);
        (text.starts_with("  ") || text.starts_with("http")) && !text.trim().is_empty() && !opens_entry
    };
    lines[1..].iter().take(3).take_while(continues).last().unwrap_or(&lines[0]).end
}

/// Takes the items of a numbered list after the last marker for entries, where no label has its own.
fn numbered_items(
    layout: &Layout,
    citations: &[Citation],
    uses: &[Marker],
    definitions: &mut HashMap<String, Range<usize>>,
) {
    let Some(last) = uses.last().filter(|_| definitions.is_empty()) else { return };
    for line in &layout.lines {
        let is_listed = covering(&layout.source_lists, line.start).is_some();
        if let Some(item) = NUMBERED_ITEM.captures(&layout.text[line.clone()])
            && (is_listed || (line.start > last.span.start && !within(citations, line).is_empty()))
        {
            definitions.insert(item[1].into(), line.start..entry_end(layout, line.start));
        }
    }
}

fn within<'a>(citations: &'a [Citation], span: &Range<usize>) -> &'a [Citation] {
    let position = |at| citations.partition_point(|citation| citation.span.start < at);
    &citations[position(span.start)..position(span.end)]
}

/// What an entry cites: its addresses, or else its files, or else whatever has its words for a title.
fn named_by(layout: &Layout, citations: &[Citation], entry: &Range<usize>) -> Vec<Citation> {
    let all = within(citations, entry);
    let best = |citation: &Citation| match citation.target.shape {
        Shape::Words => 0,
        Shape::File if citation.place.is_empty() => 1,
        Shape::File | Shape::Url => 2,
    };
    let Some(rank) = all.iter().take(4 * MOST_PER_NOTE).map(best).max() else {
        let title = layout.after(entry.start).trim_end_matches([' ', '.', '。', '*', '"', '”', '\r']);
        let start = title.find(char::is_alphabetic).unwrap_or(0);
        return vec![Citation::new(entry.clone(), Target { shape: Shape::Words, written: title.into(), start })];
    };
    let role = if rank == 0 { Role::Possible } else { Role::Certain };
    let chosen = all.iter().take(4 * MOST_PER_NOTE).filter(|citation| best(citation) == rank).take(MOST_PER_NOTE);
    chosen.map(|citation| Citation { role, antecedent: None, ..citation.clone() }).collect()
}
