//! Finds a quotation or a literal phrase in a text.
//!
//! Both sides are folded by the same [`Rules`] and then compared byte for byte. A text is folded
//! once, in linear time, and every match is a range of the original.

mod elision;
mod fold;
#[cfg(test)]
mod tests;

use std::ops::Range;

use memchr::memmem::Finder;

pub use elision::Quotation;
pub use fold::Rules;
use fold::{Class, Run, class_of, fold};

/// A text that is ready to be searched.
#[derive(Debug, Clone)]
pub struct Folded<'a> {
    original: &'a str,
    text: String,
    runs: Vec<Run>,
}

/// Words to look for.
#[derive(Debug, Clone)]
pub struct Phrase(Finder<'static>);

impl Phrase {
    /// `rules` must be those of the texts that will be searched.
    pub fn new(phrase: &str, rules: Rules) -> Self {
        Self::from_folded(&fold(phrase, rules).0)
    }

    fn from_folded(folded: &str) -> Self {
        Self(Finder::new(folded).into_owned())
    }

    /// Whether nothing is left after folding. An empty phrase is found nowhere.
    pub fn is_empty(&self) -> bool {
        self.0.needle().is_empty()
    }
}

impl<'a> Folded<'a> {
    /// Folds `original`, which must be under 4 GiB.
    pub fn new(original: &'a str, rules: Rules) -> Self {
        let (text, runs) = fold(original, rules);
        Self { original, text, runs }
    }

    /// The text that was folded.
    pub fn original(&self) -> &'a str {
        self.original
    }

    /// The folded text, in which two spellings that the rules equate are the same.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The first of [`find_all`](Self::find_all).
    pub fn find(&self, phrase: &Phrase) -> Option<Range<usize>> {
        self.find_all(phrase).next()
    }

    /// Every occurrence that cuts no word or number in two, in order, as byte ranges of the original.
    ///
    /// `supported` is not in `unsupported`, nor `1.2` in `11.25` or `1.2.3`, nor `5` in `-5`.
    pub fn find_all<'s>(&'s self, phrase: &'s Phrase) -> impl Iterator<Item = Range<usize>> + 's {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = self.next_whole(phrase, from..self.text.len())?;
            from = found.end;
            Some(self.in_original(found))
        })
    }

    /// Every occurrence, even inside a longer word or number.
    pub fn find_anywhere<'s>(&'s self, phrase: &'s Phrase) -> impl Iterator<Item = Range<usize>> + 's {
        let length = phrase.0.needle().len();
        let starts = phrase.0.find_iter(self.text.as_bytes()).take_while(move |_| length > 0);
        starts.map(move |start| self.in_original(start..start + length))
    }

    /// The bytes of the original that a range of [`as_str`](Self::as_str), not empty, came from.
    pub fn in_original(&self, folded: Range<usize>) -> Range<usize> {
        let last = self.offset(self.text.floor_char_boundary(folded.end - 1));
        self.offset(folded.start)..self.original.ceil_char_boundary(last + 1)
    }

    fn offset(&self, folded: usize) -> usize {
        let run = self.runs[self.runs.partition_point(|run| run.folded as usize <= folded) - 1];
        self.original.floor_char_boundary(run.original as usize + (folded - run.folded as usize))
    }

    /// The first whole occurrence inside `within`. Both are in bytes of the folded text.
    fn next_whole(&self, phrase: &Phrase, within: Range<usize>) -> Option<Range<usize>> {
        let length = Some(phrase.0.needle().len()).filter(|&length| length > 0)?;
        let (mut from, to) = (within.start, within.end.min(self.text.len()));
        loop {
            let start = from + phrase.0.find(self.text.as_bytes().get(from..to)?)?;
            let found = self.in_original(start..start + length);
            if self.is_edge(found.start, true) && self.is_edge(found.end, false) {
                return Some(start..start + length);
            }
            // No match can start further inside this run of letters or digits.
            let rest = &self.text.as_bytes()[start..];
            let run = |is: fn(&u8) -> bool| rest.iter().take_while(|byte| is(byte)).count();
            from = start + run(u8::is_ascii_alphabetic).max(run(u8::is_ascii_digit)).max(1);
        }
    }

    /// Whether a match may start, or end, at this byte of the original.
    fn is_edge(&self, at: usize, starts: bool) -> bool {
        use Class::{Digit, Letter, Other};
        let (mut before, mut after) = (self.original[..at].chars().rev(), self.original[at..].chars());
        let [b1, b2, a1, a2] = [before.next(), before.next(), after.next(), after.next()].map(|c| c.unwrap_or(' '));
        let joins_digits = |c| matches!(c, '.' | ',' | '．');
        match [b2, b1, a1, a2].map(class_of) {
            [_, Letter, Letter, _] | [_, Digit, Digit, _] => false,
            [Digit, _, Digit, _] if starts && joins_digits(b1) => false,
            [_, Digit, _, Digit] if !starts && joins_digits(a1) => false,
            [Other, _, Digit, _] if starts && matches!(b1, '-' | '−' | '－') => b2 == '-',
            // "can" is not in "can't".
            [_, Letter, _, _] if !starts && matches!(a1, '\'' | '’') => a2 != 't',
            _ => true,
        }
    }
}
