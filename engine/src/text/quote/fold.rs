//! Reduces a text to what a comparison must not ignore.

use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};

use crate::text::{fold_char, unified_ideograph};

/// What a comparison ignores. Both kinds ignore width, invisible characters, the style of quotation
/// marks and dashes, and white space other than the break between two words or two numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// Also ignores case, and Traditional against Simplified Chinese.
    Phrase,
    /// Also ignores Markdown marks, quotation marks and comment leaders.
    Quotation,
}

/// From `folded` on, the folded text follows the original byte for byte from `original`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
    pub folded: u32,
    pub original: u32,
}

/// What a character is part of. White space matters only between two letters or two digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// A letter of a script that puts spaces between words.
    Letter,
    Digit,
    Other,
}

pub(super) fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | 'ａ'..='ｚ' | 'Ａ'..='Ｚ' | 'ﬀ'..='ﬆ' => Class::Letter,
        '0'..='9' | '０'..='９' => Class::Digit,
        '\u{c0}'..='\u{dff}' | '\u{1e00}'..='\u{1fff}' if c.is_alphabetic() || is_combining_mark(c) => Class::Letter,
        _ => Class::Other,
    }
}

/// The folded text, and the runs that lead back from it.
pub(super) fn fold(original: &str, rules: Rules) -> (String, Vec<Run>) {
    let mut folder = Folder {
        rules,
        text: String::with_capacity(original.len()),
        runs: Vec::new(),
        shift: None,
        last: Class::Other,
        spaced: false,
    };
    let mut at = 0;
    while let Some(c) = original[at..].chars().next() {
        at += if c.is_ascii_alphanumeric() {
            folder.words(&original[at..], at)
        } else if let Some(length) = folder.markup(original, at, c) {
            length
        } else {
            folder.character(c, at);
            c.len_utf8()
        };
    }
    if rules == Rules::Phrase {
        folder.text.make_ascii_lowercase();
    }
    (folder.text, folder.runs)
}

struct Folder {
    rules: Rules,
    text: String,
    runs: Vec<Run>,
    /// Original offset less folded offset, in the current run.
    shift: Option<usize>,
    last: Class,
    /// Whether white space came after the last character kept.
    spaced: bool,
}

impl Folder {
    /// Prepares for a character of this class, from byte `at` of the original.
    fn begin(&mut self, class: Class, at: usize) {
        if std::mem::take(&mut self.spaced) && class == self.last && class != Class::Other {
            self.text.push(' ');
        }
        self.last = class;
        let shift = Some(at.wrapping_sub(self.text.len()));
        if std::mem::replace(&mut self.shift, shift) != shift {
            self.runs.push(Run { folded: self.text.len() as u32, original: at as u32 });
        }
    }

    fn push(&mut self, c: char, at: usize) {
        self.begin(class_of(c), at);
        self.text.push(c);
    }

    /// Copies a stretch of ASCII words, which is most of an English text, and gives its length.
    fn words(&mut self, rest: &str, at: usize) -> usize {
        let bytes = rest.as_bytes();
        let is_letter = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_alphabetic);
        let mut end = 1;
        while let Some(byte) = bytes.get(end)
            && (byte.is_ascii_alphanumeric() || (*byte == b' ' && is_letter(end - 1) && is_letter(end + 1)))
        {
            end += 1;
        }
        self.begin(class_of(bytes[0].into()), at);
        self.text.push_str(&rest[..end]);
        self.last = class_of(bytes[end - 1].into());
        end
    }

    fn character(&mut self, c: char, at: usize) {
        match c {
            '\u{3400}'..='\u{9fff}' => self.letter(c, at),
            _ if c.is_whitespace() => self.spaced = true,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {}
            _ if is_quotation_mark(c) && self.rules == Rules::Quotation => {}
            '‘' | '’' | '‚' | 'ʼ' => self.push('\'', at),
            _ if is_quotation_mark(c) && !matches!(c, '\'' | '＇') => self.push('"', at),
            _ if c.is_ascii() => self.push(c, at),
            _ if is_dash(c) => self.push('-', at),
            '。' | '｡' => self.push('.', at),
            '、' | '､' => self.push(',', at),
            '\u{2e80}'..='\u{2fdf}' => self.letter(unified_ideograph(c), at),
            // Only forms that differ in width or shape: the whole of NFKC would turn 10² into 102.
            '…' | '\u{f900}'..='\u{fb06}' | '\u{fe30}'..='\u{fe6f}' | '\u{ff00}'..='\u{ffef}' => {
                decompose_compatible(c, |part| self.letter(part, at));
            }
            '\u{c0}'..='\u{30ff}' => decompose_canonical(c, |part| self.letter(part, at)),
            _ => self.letter(c, at),
        }
    }

    fn letter(&mut self, c: char, at: usize) {
        self.push(if self.rules == Rules::Phrase && c.is_alphabetic() { fold_char(c) } else { c }, at);
    }

    /// Passes over the Markdown mark that starts with `c` at byte `at`, if there is one, and gives its length.
    fn markup(&mut self, text: &str, at: usize, c: char) -> Option<usize> {
        if self.rules != Rules::Quotation || !(c.is_ascii_punctuation() || is_dash(c) || c == '•') {
            return None;
        }
        let (before, rest) = text.split_at(at);
        let run = |is: &dyn Fn(char) -> bool| rest.len() - rest.trim_start_matches(is).len();
        let previous = before.chars().next_back().unwrap_or(' ');
        let next = |length: usize| rest[length..].chars().next().unwrap_or(' ');
        let follows_word =
            || before.strip_suffix('\\').unwrap_or(before).ends_with(|c: char| c.is_ascii_alphanumeric());
        let stands_alone = |length| previous.is_whitespace() && next(length).is_whitespace();
        let starts_line = || before.trim_end_matches([' ', '\t', '>']).chars().next_back().is_none_or(|c| c == '\n');
        let between_digits = |length: usize| {
            before.trim_end_matches(' ').ends_with(|c: char| c.is_ascii_digit())
                && rest[length..].trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit())
        };
        let (length, is_space) = match c {
            '`' | '[' => (1, false),
            ']' => (1 + link_target(&rest[1..]), false),
            '!' if next(1) == '[' => (1, false),
            '\\' if next(1).is_ascii_punctuation() => (1, false),
            '*' if previous == '*' || next(1) == '*' || !between_digits(1) => (1, false),
            '_' if !(follows_word() && next(1).is_ascii_alphanumeric()) => (1, false),
            '~' if next(1) == '~' => (2, false),
            '|' if previous != '|' && next(1) != '|' => (1, true),
            '•' => (c.len_utf8(), true),
            '<' => (INLINE_TAGS.iter().find(|tag| rest.starts_with(**tag))?.len(), rest.starts_with("<br")),
            '>' | '+' if matches!(next(1), ' ' | '>' | '\n' | '\r') && previous != '>' && starts_line() => {
                (run(&|other| other == c), true)
            }
            '#' | '/' if previous.is_whitespace() => {
                let length = run(&|other| other == c || other == '!');
                (stands_alone(length) && (c == '#' || length > 1)).then_some((length, true))?
            }
            _ if is_dash(c) && !is_dash(previous) => {
                let length = run(&is_dash);
                let is_long = c == '—' || length > c.len_utf8();
                // What is left is a minus sign, a range or the start of a command-line flag.
                let is_punctuation = match (class_of(previous), class_of(next(length))) {
                    _ if between_digits(length) => false,
                    _ if c == '—' || next(length).is_whitespace() => true,
                    (Class::Other, Class::Letter | Class::Digit) => false,
                    _ => is_long || c != '−',
                };
                is_punctuation.then_some((length, true))?
            }
            _ => return None,
        };
        self.spaced |= is_space;
        Some(length)
    }
}

const INLINE_TAGS: [&str; 15] = [
    "<br>",
    "<br/>",
    "<br />",
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<em>",
    "</em>",
    "<strong>",
    "</strong>",
    "<code>",
    "</code>",
    "<kbd>",
    "</kbd>",
];

/// The length of the `(target "title")` that `rest` starts with, or 0.
fn link_target(rest: &str) -> usize {
    const LONGEST: usize = 2048;
    let Some(inside) = rest.strip_prefix('(') else { return 0 };
    let (mut depth, mut is_address) = (1, false);
    for (index, byte) in inside.bytes().take(LONGEST).enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return if is_address { index + 2 } else { 0 },
            b')' => depth -= 1,
            b'/' | b'.' | b'#' => is_address = true,
            b'\n' | b']' => break,
            b' ' if !is_address => break,
            _ => {}
        }
    }
    0
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '－' | '﹣')
}

fn is_quotation_mark(c: char) -> bool {
    matches!(c, '"' | '\'' | '\u{2018}'..='\u{201f}' | '«' | '»' | '「'..='』' | '＂' | '＇' | '｢' | '｣' | 'ʼ')
}
