//! Lines and pages, in the many ways they are written.

use std::ops::{Range, RangeInclusive};

use super::cues::patterns;

/// The most ranges that one citation names.
const MOST_RANGES: usize = 16;

/// The lines or pages that a citation names, counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    /// Ranges of lines.
    pub lines: Vec<RangeInclusive<u32>>,
    /// Ranges of pages, slides or sheets.
    pub pages: Vec<RangeInclusive<u32>>,
    /// As written, to follow the source's name.
    pub label: String,
}

const NUMBER: &str = "(?:[0-9０-９]{1,9}|[一二三四五六七八九十]{1,3})";
const TO: &str = r" ?(?:[-‐‑–—~～－至到]|to|through|\.\.) ?";

patterns! {
    WORDED = r"(?:\b(?:lines?|ln\.?|ll?\.) ?|(?-i:\bL)|行号?[ :：]?)(?<lines>[0-9]{1,9}(?:", TO, r"L?[0-9]{1,9})?)\b",
        r"|(?:\b(?:pp?\.|pages?|pg\.?|slides?) ?|\bp ?|幻灯片 ?|页码[ :：]?)(?<pages>[0-9]{1,9}(?:", TO, r"[0-9]{1,9})?)\b",
        "|(?<counted>第 ?", NUMBER, "(?:(?: ?[行页頁]?", TO, "| ?[、,，和及与] ?)第? ?", NUMBER, "){0,8}|[0-9]{1,9}", TO,
        "[0-9]{1,9}) ?(?<unit>[行页頁]|张幻灯片)";
    SUFFIX = r"^(?:(?:#L|:L?|(?<loose>： ?|: |\())(?<lines>[0-9]{1,9}(?:[:C][0-9]{1,4})?(?:", TO,
        r"L?[0-9]{1,9}(?:C[0-9]{1,4})?)?)|#(?:page=|p)(?<pages>[0-9]{1,9}))\b";
    MORE = r"^(?: ?[,，、] ?|,? and | ?& ?)[:L]?(?<range>[0-9]{1,9}(?<to>", TO, r"L?[0-9]{1,9})?)(?<closed> ?(?:[,，、;；:：。)）\]】`*|]|\.(?:\s|$)|$|(?:and|of|in|say)\b))?";
    PARTS = "[:C][0-9]+|(?<number>", NUMBER, ")|(?<list>[、,，和及与])";
}

impl Place {
    /// Whether it names neither lines nor pages.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.pages.is_empty()
    }

    /// Adds a place that was written apart from this one.
    pub(super) fn extend(&mut self, other: Self) {
        if self.lines.len() + self.pages.len() < MOST_RANGES {
            self.lines.extend(other.lines);
            self.pages.extend(other.pages);
            self.label += &other.label;
        }
    }

    /// The place that is written straight after a name, as in `:40-52` and `#L40-L52`, with its length.
    pub(super) fn suffix(rest: &str) -> Option<(Self, usize)> {
        let found = SUFFIX.captures(rest)?;
        let numbers = found.name("lines").or(found.name("pages"))?;
        let mut ranges = ranges(numbers.as_str());
        let mut end = numbers.end();
        // In `config.yaml: 8080` the number is no line.
        let is_closed = rest[end..].starts_with([')', '）', ']', '】', '`']);
        if found.name("loose").is_some() && (!is_closed || rest.starts_with('(')) {
            let is_range = ranges.first().is_some_and(|range| range.start() < range.end());
            if !is_range || !(is_closed || rest[end..].trim().is_empty()) {
                return None;
            }
        }
        end += more(&rest[end..], &mut ranges);
        end += usize::from(rest.starts_with('(') && rest[end..].starts_with(')'));
        Some((Self::new(ranges, found.name("pages").is_some(), rest[..end].into()), end))
    }

    /// Every place that is written in words, as in `lines 40-52`, `p. 3` and `第 3 页`.
    pub(super) fn worded(text: &str) -> impl Iterator<Item = (Range<usize>, Self)> {
        WORDED.captures_iter(text).filter_map(|found| {
            let (whole, unit) = (found.get(0)?, found.name("unit"));
            let mut ranges = ranges(found.name("lines").or(found.name("pages")).or(found.name("counted"))?.as_str());
            // `运行 3 次` and `执行3` hold no line number.
            let is_inside_word = text[..whole.start()].ends_with(|c: char| c.is_alphabetic() && !c.is_ascii());
            if whole.as_str().starts_with('行') && is_inside_word {
                return None;
            }
            let end = whole.end() + if unit.is_none() { more(&text[whole.end()..], &mut ranges) } else { 0 };
            let is_page = found.name("pages").is_some() || unit.is_some_and(|unit| unit.as_str() != "行");
            Some((whole.start()..end, Self::new(ranges, is_page, format!(" {}", &text[whole.start()..end]))))
        })
    }

    fn new(ranges: Vec<RangeInclusive<u32>>, is_page: bool, label: String) -> Self {
        if is_page {
            Self { pages: ranges, lines: vec![], label }
        } else {
            Self { lines: ranges, pages: vec![], label }
        }
    }
}

/// Takes the `, 7-9` of `:3, 7-9`, but not the `, 30` of `:3, 30 seconds later`. Gives the length taken.
fn more(rest: &str, into: &mut Vec<RangeInclusive<u32>>) -> usize {
    let mut end = 0;
    while into.len() < MOST_RANGES
        && let Some(found) = MORE.captures(&rest[end..])
        && let Some(range) = found.name("range")
        && (found.name("closed").is_some() || (found.name("to").is_some() && !found[0].contains([' ', '，'])))
    {
        into.extend(ranges(range.as_str()));
        end += range.end();
    }
    end
}

fn ranges(numbers: &str) -> Vec<RangeInclusive<u32>> {
    let mut ranges: Vec<RangeInclusive<u32>> = Vec::new();
    let mut continues = false;
    for part in PARTS.captures_iter(numbers) {
        continues &= part.name("list").is_none();
        let Some(number) = part.name("number").map(|number| value(number.as_str())) else { continue };
        match ranges.last_mut().filter(|_| continues) {
            Some(range) => *range = *range.start()..=in_full(*range.start(), number),
            None => ranges.push(number..=number),
        }
        continues = true;
    }
    ranges
}

/// The end of a range, which `140-52` shortens.
fn in_full(start: u32, end: u32) -> u32 {
    let scale = 10u32.pow(end.checked_ilog10().unwrap_or(0) + 1);
    if end >= start { end } else { (start - start % scale + end).max(start) }
}

fn value(number: &str) -> u32 {
    let digit = |c: char| {
        let position = |digits: &str| digits.chars().position(|digit| digit == c);
        position("0123456789").or(position("０１２３４５６７８９")).or(position("〇一二三四五六七八九")).unwrap_or(0)
            as u32
    };
    let digits = |text: &str| text.chars().fold(0, |sum, c| sum * 10 + digit(c));
    match number.split_once('十') {
        Some((tens, ones)) => digits(tens).max(1) * 10 + digits(ones),
        None => digits(number),
    }
}
