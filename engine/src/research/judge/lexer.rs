//! Cuts text into tokens. Unlike the search analyser it keeps case, punctuation and every small word.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::LEXICON;
use super::numbers;
use super::token::{Case, Form, Joint, Kind, Reach, Term, Token};
use crate::research::dates::{self, Date};
use crate::text::{fold, fold_char, stem};

/// What is worked out once for each spelling.
#[derive(Clone, Copy)]
struct Word {
    term: Term,
    case: Case,
    number: Option<u32>,
    month: Option<u32>,
}

#[derive(Default)]
pub struct Lexer<'a> {
    words: FxHashMap<&'a str, Word>,
    plain: Vec<Token>,
}

/// Whether a character belongs to Chinese, Japanese or Korean writing.
pub fn is_glyph(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}')
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || (!character.is_ascii() && !is_glyph(character) && character.is_alphabetic())
}

/// The tokens of a short text.
pub fn tokens_of(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    Lexer::default().read(text, 0..text.len(), &mut tokens);
    tokens
}

/// The terms that `tokens` write in lower case somewhere, which are therefore common words.
pub fn common_terms(tokens: &[Token]) -> FxHashSet<Term> {
    tokens.iter().filter(|token| token.case == Case::Lower).map(|token| token.term).collect()
}

impl<'a> Lexer<'a> {
    /// Appends the tokens of `text[bytes]`.
    pub fn read(&mut self, text: &'a str, bytes: Range<usize>, tokens: &mut Vec<Token>) {
        let first = tokens.len();
        LEXICON.apply(text, self.split(text, bytes), tokens);
        let mut at = first;
        while at < tokens.len() {
            let token = tokens[at];
            // "$20" reads as "20 dollars".
            let follows_number = at > first && tokens[at - 1].is_figure() && tokens[at - 1].end == token.start;
            let amount =
                tokens.get(at + 1).filter(|next| matches!(next.kind, Kind::Number(_)) && next.start <= token.end + 1);
            if token.kind == Kind::Currency
                && amount.is_some()
                && !follows_number
                && !text[token.bytes()].starts_with(is_glyph)
            {
                tokens.swap(at, at + 1);
                at += 1;
            } else if &text[token.bytes()] == "否" && text[..token.start as usize].trim_end().ends_with([':', '：']) {
                tokens[at].kind = Kind::Negator(Reach::ClauseSoFar);
            } else if token.kind == Kind::Glyph && is_particle(text, &token) {
                tokens[at].kind = Kind::Filler;
            } else if token.is_unit() && token.joint == Joint::Hyphen && !tokens[at - 1].is_figure() {
                // The end of a name such as `max-days`.
                tokens[at].kind = Kind::Word;
            }
            at += 1;
        }
    }

    /// The tokens of `text[bytes]` before the lexicon is applied.
    pub fn split(&mut self, text: &'a str, bytes: Range<usize>) -> &[Token] {
        self.plain.clear();
        let text = &text[..bytes.end];
        let mut at = bytes.start;
        while let Some(character) = text[at..].chars().next() {
            let next = at + character.len_utf8();
            let token =
                match character {
                    ' ' => None,
                    _ if is_letter(character) => self.word(text, at),
                    _ if dates::digit(character).is_some() => Some(date(text, at).unwrap_or_else(|| {
                        let sign = self.plain.last().filter(|last| last.end as usize + 1 >= at);
                        numbers::in_digits(text, at, sign.is_some_and(|sign| sign.kind == Kind::Currency))
                    })),
                    _ if is_glyph(character) => date(text, at)
                        .or_else(|| numbers::in_han(text, at))
                        .or(Some(Token::new(at..next, Term::of_glyph(fold_char(character)), Kind::Glyph))),
                    // The target of a Markdown link and struck text say nothing.
                    ']' | '~' => {
                        let (open, close) = if character == ']' { ("](", ")") } else { ("~~", "~~") };
                        let length = text[at..].strip_prefix(open).and_then(|rest| rest.find(close));
                        at = length.map_or(next, |length| at + open.len() + length + close.len());
                        continue;
                    }
                    _ => punctuation(text, at, character),
                };
            at = token.map_or(next, |token| token.end as usize);
            if let Some(token) = token {
                let joint = self.plain.last().map_or(Joint::Apart, |last| joint(text, last, &token));
                self.plain.push(Token { joint, ..token });
            }
        }
        &self.plain
    }

    fn word(&mut self, text: &'a str, start: usize) -> Option<Token> {
        let mut end = start + word_length(&text[start..]);
        let written = &text[start..end];
        let word = *self.words.entry(written).or_insert_with(|| Word::new(written));
        let rest = &text[end..];
        if matches!(written, "v" | "V") && rest.starts_with(|next: char| next.is_ascii_digit()) {
            return None;
        }
        // `O(n log n)` is one name.
        let order = rest.strip_prefix('(').filter(|_| written == "O");
        if let Some(length) = order.and_then(|order| order.bytes().take(24).position(|byte| byte == b')')) {
            end += length + 2;
            let term = Term::of(&text[start..end].replace(' ', "").to_lowercase());
            return Some(Token { case: Case::Coined, ..Token::new(start..end, term, Kind::Word) });
        }
        if let Some(month) = word.month {
            let is_month = written.len() > 3 && (word.case != Case::Lower || written != "march")
                || (written == "May" && !self.plain.is_empty());
            let alone = Date::new(None, month, None).filter(|_| is_month);
            if let Some(token) = date(text, start).or(alone.map(|alone| date_token(start..end, alone))) {
                return Some(token);
            }
        }
        let is_time = written == "second"
            && (text[..start].ends_with("per ")
                || self
                    .plain
                    .last()
                    .is_some_and(|last| matches!(last.kind, Kind::Number(Form::Whole | Form::Dotted | Form::Idiom))));
        if let Some(value) = word.number.filter(|_| !is_time) {
            return Some(numbers::in_words(text, start, end, value));
        }
        if let Some(clitic) = rest.strip_prefix(['\'', '’']) {
            let letters = &clitic[..word_length(clitic)];
            if matches!(letters, "t" | "s" | "re" | "ve" | "ll" | "d" | "m") {
                end = text.len() - clitic.len() + letters.len();
            }
            if letters == "t" {
                return Some(Token::new(start..end, Term::of("not"), Kind::Negator(Reach::RestOfClause)));
            }
        }
        Some(Token { case: word.case, ..Token::new(start..end, word.term, Kind::Word) })
    }
}

impl Word {
    fn new(written: &str) -> Self {
        let folded = fold(&written.replace(['.', '\\'], ""));
        let case = if written.chars().skip(1).any(|character| character.is_uppercase() || character == '_') {
            Case::Coined
        } else if written.starts_with(char::is_uppercase) {
            Case::Capital
        } else {
            Case::Lower
        };
        let term = match folded.as_str() {
            "us" if case == Case::Coined => Term::of("usa"),
            identifier if identifier.contains('_') => Term::of(identifier),
            word => Term::of(&stem(word)),
        };
        Self { term, case, number: numbers::word_value(&folded), month: dates::month_named(&folded) }
    }
}

/// The bytes of the word that `text` starts with. `U.S.`, `utf8mb4_bin` and Markdown's `a\_b` are each one word.
fn word_length(text: &str) -> usize {
    let initials = text.as_bytes().as_chunks().0.iter().take_while(|pair| matches!(pair, [b'A'..=b'Z', b'.'])).count();
    if initials > 1 {
        return initials * 2 - 1;
    }
    let letters = text.find(|character| !is_letter(character)).unwrap_or(text.len());
    let rest = &text.as_bytes()[letters..];
    let is_code =
        |at: &usize| rest[*at].is_ascii_alphanumeric() || rest[*at] == b'_' || rest[*at..].starts_with(br"\_");
    let code = (0..rest.len().min(128)).take_while(is_code).count();
    let tail = text[letters..letters + code].trim_end_matches(['_', '\\']);
    if tail.contains('_') { letters + tail.len() } else { letters }
}

fn date(text: &str, at: usize) -> Option<Token> {
    dates::starting_at(text, at).map(|span| date_token(span.range, span.date))
}

pub fn date_token(bytes: Range<usize>, date: Date) -> Token {
    Token::new(bytes, Term::of("=a date"), Kind::Date(date))
}

fn punctuation(text: &str, at: usize, character: char) -> Option<Token> {
    let folded = fold_char(character);
    let kind = match folded {
        '|' if !text[..at].ends_with('\\') => Kind::Bar,
        '、' => Kind::List,
        ',' | ';' | '(' | ')' | '—' | '。' | '!' | '?' => Kind::Break,
        '$' | '€' | '£' | '¥' | '₹' => Kind::Currency,
        '%' | '✓' | '✔' | '✅' | '✗' | '✘' | '❌' => Kind::Word,
        _ => return None,
    };
    Some(Token::new(at..at + character.len_utf8(), Term::of_glyph(folded), kind))
}

fn joint(text: &str, last: &Token, token: &Token) -> Joint {
    let is_part = |token: &Token| token.case != Case::None || matches!(token.kind, Kind::Number(_));
    match &text[last.end as usize..token.start as usize] {
        _ if !is_part(last) || !is_part(token) => Joint::Apart,
        "" | "." => Joint::Tight,
        "-" | "‑" => Joint::Hyphen,
        _ => Joint::Apart,
    }
}

/// Hiragana, and the case endings of Korean.
fn is_particle(text: &str, token: &Token) -> bool {
    let written = &text[token.bytes()];
    written.starts_with(|glyph| matches!(glyph, '\u{3041}'..='\u{309f}'))
        || (written.starts_with(['은', '는', '이', '가', '을', '를', '의', '에', '와', '과'])
            && !text[token.end as usize..].starts_with(is_glyph))
}
