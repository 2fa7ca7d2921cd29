//! A quotation as people write one: parts left out, the first letter's case changed, a full stop added.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::fold::fold;
use super::{Folded, Phrase, Rules};

/// The most that one ellipsis may stand for, in bytes of folded text.
const LONGEST_GAP: usize = 6000;
/// How many occurrences of a quotation's first part are followed up.
const MOST_STARTS: usize = 20_000;

static ELLIPSIS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\[(（【]\s*(?:[…⋯]+|\.{3,})\s*[\])）】]|[…⋯]+|\.{3,}|\. \. \.|。{3,}|·{3,}").expect("a valid pattern")
});

/// A quotation, to be looked for in texts folded by [`Rules::Quotation`].
#[derive(Debug, Clone)]
pub struct Quotation {
    /// The parts between ellipses, each in its one or two spellings.
    parts: Vec<Vec<Phrase>>,
    starts_capitalised: bool,
}

impl Quotation {
    /// `words` are those between the quotation marks.
    pub fn new(words: &str) -> Self {
        let part = |part: &str| {
            let folded = fold(part, Rules::Quotation).0;
            let is_stop = |c| matches!(c, '.' | ',' | ';' | ':' | '!' | '?');
            // A leading full stop may be a decimal point, and a leading `!` a negation.
            let folded = folded.trim_end_matches(is_stop).trim_start_matches([',', ';', ':']);
            let folded = folded.strip_prefix('.').filter(|rest| !rest.starts_with(char::is_numeric)).unwrap_or(folded);
            let spellings = [Some(folded.to_owned()), with_other_initial(folded)];
            (!folded.is_empty()).then(|| spellings.iter().flatten().map(|text| Phrase::from_folded(text)).collect())
        };
        Self {
            parts: ELLIPSIS.split(words).filter_map(part).collect(),
            starts_capitalised: words.starts_with(char::is_uppercase),
        }
    }

    /// Every place where `text` says this, in order: for each, the byte ranges of the parts in the original.
    ///
    /// An ellipsis may not stand for a negation.
    pub fn find_all<'s>(&'s self, text: &'s Folded) -> impl Iterator<Item = Vec<Range<usize>>> + 's {
        let occurrences = |phrase| {
            let after = move |from| text.next_whole(phrase, from..usize::MAX);
            std::iter::successors(after(0), move |last| after(last.end)).take(MOST_STARTS)
        };
        let mut starts: Vec<_> = self.parts.first().into_iter().flatten().flat_map(occurrences).collect();
        starts.sort_by_key(|first| first.start);
        starts.into_iter().filter_map(|first| {
            let mut end = first.end;
            let mut found = vec![text.in_original(first)];
            for part in &self.parts[1..] {
                let next = next_part(text, part, end)?;
                end = next.end;
                let next = text.in_original(next);
                if hides_negation(text.original.get(found.last()?.end..next.start)?) {
                    return None;
                }
                found.push(next);
            }
            Some(found)
        })
    }

    /// Whether `words` hold a negation, in English or Chinese.
    pub fn negates(words: &str) -> bool {
        NEGATION.is_match(words)
    }

    /// Whether the quotation, found at byte `start` of `text`, begins just after a negation, so that
    /// it says the opposite of its source unless `lead_in`, the words before it, supplies one.
    pub fn drops_negation(&self, text: &str, start: usize, lead_in: &str) -> bool {
        let before = text[..start].trim_end_matches([' ', '*', '_', '-']);
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(32))..];
        let opens_sentence = self.starts_capitalised && text[start..].starts_with(char::is_uppercase);
        !opens_sentence && ends_in_negation(before) && !NEGATION.is_match(lead_in)
    }
}

fn next_part(text: &Folded, spellings: &[Phrase], from: usize) -> Option<Range<usize>> {
    let within = |phrase: &Phrase| from..from + LONGEST_GAP + phrase.0.needle().len();
    spellings.iter().filter_map(|phrase| text.next_whole(phrase, within(phrase))).min_by_key(|found| found.start)
}

/// The same words with the first letter's case changed, unless it starts an abbreviation such as `US`.
fn with_other_initial(text: &str) -> Option<String> {
    let mut letters = text.chars();
    let first = letters.next().filter(|_| !letters.as_str().starts_with(char::is_uppercase))?;
    let other = if first.is_uppercase() { first.to_lowercase().next() } else { first.to_uppercase().next() };
    other.filter(|&other| other != first).map(|other| format!("{other}{}", letters.as_str()))
}

static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?i-u:\b(?:not|no|non|never|cannot|neither|nor|without|no longer)\b)|n['’]t";
    Regex::new(&format!("{english}|没有|沒有|无法|無法|无需|禁止|严禁|并非|不[会能要得可应再]?|[没沒未勿]"))
        .expect("a valid pattern")
});

fn ends_in_negation(text: &str) -> bool {
    NEGATION.find_iter(text).last().is_some_and(|negation| negation.end() == text.len())
}

/// Whether words left out reverse what follows: they end in a negation, or are little more than one.
/// A longer omission may well hold a negation of its own.
fn hides_negation(gap: &str) -> bool {
    let gap = gap.trim_matches([' ', '\n', '*', '_']);
    let is_brief = gap.len() <= 12 && !gap.contains([',', '.', '，', '。']);
    if is_brief { NEGATION.is_match(gap) } else { ends_in_negation(gap) }
}
