//! The terms of one word or identifier, worked out once and remembered.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::analyser::{TermId, TokenKind};
use super::fold::{fold, fold_char};

/// A word with more parts is a hash or encoded data, and is found only whole.
const MAX_PARTS: usize = 10;
/// Bytes of a term's spelling; the rest is dropped.
const MAX_SPELLING: usize = 80;
/// Words remembered before the memory starts afresh.
const MAX_WORDS: usize = 60_000;

/// The English stem of a folded word. Anything but ASCII letters is returned as it is.
pub fn stem(word: &str) -> String {
    if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Stemmer::create(Algorithm::English).stem(word).into_owned()
    } else {
        word.to_owned()
    }
}

/// One term of a word.
#[derive(Debug, Clone)]
pub(super) struct Piece {
    pub id: TermId,
    pub kind: TokenKind,
    /// Bytes of the word that it stands for.
    pub within: Range<u32>,
    spelling: Range<u32>,
}

/// The terms of the words seen lately.
#[derive(Default)]
pub(super) struct Words {
    known: FxHashMap<Box<str>, Range<u32>>,
    pieces: Vec<Piece>,
    spellings: String,
}

impl Words {
    /// The terms of a run of letters, digits and `_`, which may end in `++` or `#`, each with its spelling.
    #[inline]
    pub fn of_word(&mut self, word: &str) -> impl Iterator<Item = (&Piece, &str)> {
        self.recall(word, Self::learn_word)
    }

    /// The one term of two parts and the sign that links them, as in `app.yaml` or `3.10`.
    pub fn of_link(&mut self, link: &str) -> impl Iterator<Item = (&Piece, &str)> {
        self.recall(link, |words, link| words.push(TokenKind::Link, 0..link.len(), &stem(&joined(link))))
    }

    #[inline]
    fn recall(&mut self, key: &str, learn: fn(&mut Self, &str)) -> impl Iterator<Item = (&Piece, &str)> {
        let pieces = self.known.get(key).cloned().unwrap_or_else(|| {
            if self.known.len() >= MAX_WORDS || self.spellings.len() >= 32 * MAX_WORDS {
                *self = Self::default();
            }
            let first = self.pieces.len() as u32;
            learn(self, key);
            if key.len() <= MAX_SPELLING {
                self.known.insert(key.into(), first..self.pieces.len() as u32);
            }
            first..self.pieces.len() as u32
        });
        let pieces = self.pieces[pieces.start as usize..pieces.end as usize].iter();
        pieces.map(|piece| (piece, &self.spellings[piece.spelling.start as usize..piece.spelling.end as usize]))
    }

    fn learn_word(&mut self, word: &str) {
        let parts = parts_of(word);
        if parts.len() > MAX_PARTS {
            return self.push(TokenKind::Stem, 0..word.len(), &joined(word));
        }
        for part in &parts {
            let exact = joined(&word[part.clone()]);
            let stemmed = stem(&exact);
            self.push(TokenKind::Stem, part.clone(), &stemmed);
            if stemmed != exact {
                self.push(TokenKind::Exact, part.clone(), &exact);
            }
        }
        let sign = word.chars().next_back().map(fold_char);
        match sign {
            Some('+') => self.push(TokenKind::Whole, 0..word.len(), &(joined(word) + "++")),
            Some('#') => self.push(TokenKind::Whole, 0..word.len(), &(joined(word) + "#")),
            _ if parts.len() > 1 => self.push(TokenKind::Whole, 0..word.len(), &stem(&joined(word))),
            _ => {}
        }
    }

    fn push(&mut self, kind: TokenKind, within: Range<usize>, spelling: &str) {
        let spelling = &spelling[..spelling.floor_char_boundary(MAX_SPELLING)];
        if spelling.is_empty() {
            return;
        }
        let start = self.spellings.len() as u32;
        self.spellings.push_str(spelling);
        self.pieces.push(Piece {
            id: TermId::of_word(spelling),
            kind,
            within: within.start as u32..within.end as u32,
            spelling: start..self.spellings.len() as u32,
        });
    }
}

fn is_sign(character: char) -> bool {
    fold_char(character).is_ascii_punctuation()
}

/// Folds and drops the signs, so that `user_name` is `userName`. `3.10` stays apart from `310`.
fn joined(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for part in fold(text).split(|character: char| character.is_ascii() && !character.is_ascii_alphanumeric()) {
        if joined.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            joined.push('_');
        }
        joined.push_str(part);
    }
    joined
}

/// Splits at signs, at changes of case and between letters and digits: `get`, `HTTP`, `Server`, `2`.
fn parts_of(word: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut previous = '_';
    for (at, character) in word.char_indices() {
        let end = at + character.len_utf8();
        if !is_sign(character) {
            let rest = &word[end..];
            // The `s` of `URLs` starts no word of its own.
            let starts_word = rest.starts_with(char::is_lowercase)
                && rest.strip_prefix('s').is_none_or(|after| after.starts_with(char::is_lowercase));
            let is_new = is_sign(previous)
                || (character.is_alphanumeric() && character.is_numeric() != previous.is_numeric())
                || (character.is_uppercase() && (previous.is_lowercase() || starts_word));
            match parts.last_mut() {
                Some(part) if !is_new => part.end = end,
                _ => parts.push(at..end),
            }
        }
        if parts.len() > MAX_PARTS {
            break;
        }
        previous = character;
    }
    parts
}
