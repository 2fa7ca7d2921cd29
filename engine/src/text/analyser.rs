//! Turns text into terms, with no dictionary: characters and pairs of them for Chinese, Japanese and Korean,
//! and stems, identifiers and their parts for everything else.
//!
//! The knowledge base stores these terms. Any change to them needs a new version in `knowledge::index`.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use unicode_normalization::char::compose;

use super::fold::{Class, look_up};
use super::word::Words;

/// Names a term within one process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TermId(u64);

impl TermId {
    fn of_characters(first: char, second: char) -> Self {
        Self((second as u64) << 32 | first as u64)
    }

    pub(super) fn of_word(spelling: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(spelling.as_bytes());
        Self(hasher.finish() | 1 << 63)
    }
}

/// How a term was made from the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// One ideograph, syllable or emoji.
    Character,
    /// Two ideographs or syllables in a row.
    Pair,
    /// The stem of a word, or of one part of an identifier.
    Stem,
    /// The same word unstemmed, where that differs.
    Exact,
    /// An identifier of several parts, or a name such as `C++`.
    Whole,
    /// The two parts on either side of a `.`, `-` or `/`.
    Link,
}

/// One occurrence of a term.
#[derive(Debug, Clone)]
pub struct Token<'a> {
    /// The term.
    pub id: TermId,
    /// How it was made.
    pub kind: TokenKind,
    /// The bytes of the text that it stands for.
    pub range: Range<usize>,
    word: &'a str,
}

impl Token<'_> {
    /// Appends the term: folded, and with no ASCII other than letters, digits, `_`, `+` and `#`.
    #[inline]
    pub fn spell(&self, into: &mut String) {
        if self.word.is_empty() {
            let codes = [self.id.0 as u32, (self.id.0 >> 32) as u32];
            codes.into_iter().filter(|&code| code != 0).filter_map(char::from_u32).for_each(|one| into.push(one));
        } else {
            into.push_str(self.word);
        }
    }

    /// The term as a new string.
    pub fn spelling(&self) -> String {
        let mut spelling = String::new();
        self.spell(&mut spelling);
        spelling
    }

    /// Whether it counts towards the length of a text: other tokens cover the same bytes again.
    pub fn is_unit(&self) -> bool {
        matches!(self.kind, TokenKind::Character | TokenKind::Stem)
    }
}

thread_local! {
    static WORDS: Cell<Words> = Cell::default();
}

/// Calls `emit` with each token of `text`, in the order of their ends. Takes linear time.
pub fn analyse(text: &str, emit: impl FnMut(Token)) {
    let mut scanner = Scanner { text, at: 0, words: WORDS.take(), emit };
    scanner.run();
    WORDS.set(scanner.words);
}

struct Scanner<'a, Emit> {
    text: &'a str,
    at: usize,
    words: Words,
    emit: Emit,
}

impl<Emit: FnMut(Token)> Scanner<'_, Emit> {
    /// The folded character at byte `at`, its class, and where it ends.
    #[inline]
    fn peek(&self, at: usize) -> Option<(char, Class, usize)> {
        let character = self.text[at..].chars().next()?;
        let (folded, class) = look_up(character);
        Some((folded, class, at + character.len_utf8()))
    }

    fn run(&mut self) {
        while let Some((folded, class, end)) = self.peek(self.at) {
            match class {
                Class::Letter => self.linked_words(),
                Class::Ideograph => self.ideographs(),
                Class::Picture => {
                    self.characters(TokenKind::Character, folded, '\0', self.at..end);
                    self.at = end;
                }
                Class::Break | Class::Mark => self.at = end,
            }
        }
    }

    #[inline]
    fn characters(&mut self, kind: TokenKind, first: char, second: char, range: Range<usize>) {
        (self.emit)(Token { id: TermId::of_characters(first, second), kind, range, word: "" });
    }

    fn ideographs(&mut self) {
        let mut previous = None;
        let mut next = self.peek(self.at);
        while let Some((mut character, Class::Ideograph, mut end)) = next {
            next = self.peek(end);
            while let Some((mark, Class::Mark, after)) = next {
                character = compose(character, mark).unwrap_or(character);
                end = after;
                next = self.peek(end);
            }
            self.characters(TokenKind::Character, character, '\0', self.at..end);
            if let Some((first, start)) = previous {
                self.characters(TokenKind::Pair, first, character, start..end);
            }
            previous = Some((character, self.at));
            self.at = end;
            // These scripts wrap in the middle of a word.
            if let Some(('\n', _, after)) = next {
                self.at = after;
                next = self.peek(after);
            }
        }
    }

    fn linked_words(&mut self) {
        let mut last_part: Option<usize> = None;
        loop {
            let start = self.at;
            self.at = self.word_end(start);
            let mut parts: Option<(usize, usize)> = None;
            for (piece, word) in self.words.of_word(&self.text[start..self.at]) {
                let range = start + piece.within.start as usize..start + piece.within.end as usize;
                if piece.kind == TokenKind::Stem {
                    parts = Some((parts.map_or(range.end, |(first_end, _)| first_end), range.start));
                }
                (self.emit)(Token { id: piece.id, kind: piece.kind, range, word });
            }
            if let (Some(from), Some((to, _))) = (last_part, parts) {
                for (piece, word) in self.words.of_link(&self.text[from..to]) {
                    (self.emit)(Token { id: piece.id, kind: piece.kind, range: from..to, word });
                }
            }
            last_part = parts.map(|(_, last_start)| last_start);
            match self.peek(self.at) {
                Some(('.' | '-' | '/' | '\\', _, after)) if self.is_letter(after) => self.at = after,
                _ => return,
            }
        }
    }

    fn is_letter(&self, at: usize) -> bool {
        matches!(self.peek(at), Some((_, Class::Letter, _)))
    }

    #[inline]
    fn word_end(&self, start: usize) -> usize {
        let ascii = self.text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric());
        let mut end = start + ascii.count();
        loop {
            match self.peek(end) {
                Some((_, Class::Letter | Class::Mark, after)) => end = after,
                Some(('#', _, after)) if !self.is_letter(after) => return after,
                Some(('+', _, after)) => {
                    return self.peek(after).filter(|next| next.0 == '+').map_or(end, |(_, _, after)| after);
                }
                _ => return end,
            }
        }
    }
}
