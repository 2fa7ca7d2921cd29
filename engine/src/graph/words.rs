//! Cuts text into words, and judges how well each could name a subject.
//!
//! Search needs no dictionary, but a keyword is shown to a person, so it has to be a whole word.

use std::ops::Range;
use std::sync::LazyLock;

use jieba_rs::Jieba;
use rustc_hash::FxHashSet;

use crate::text::{fold_char, is_stop_word, stem};

/// Built on the first Chinese text.
static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

static STOP_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("stop-words.txt")));
static VAGUE_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("vague-words.txt")));

struct WordList(FxHashSet<String>);

impl WordList {
    /// Adds the regular inflections of each word. Stems would catch too much: "container" along with "contain".
    fn new(list: &str) -> Self {
        let words = list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let forms = |word: &str| {
            let root = word.strip_suffix('e').filter(|root| !root.ends_with('e')).unwrap_or(word);
            let root_in_i = word.strip_suffix('y').map_or_else(|| root.to_owned(), |root| format!("{root}i"));
            let inflected =
                [format!("{word}s"), format!("{root_in_i}es"), format!("{root_in_i}ed"), format!("{root}ing")];
            let inflects = word.len() > 2 && word.is_ascii();
            inflected.into_iter().filter(move |_| inflects).chain([word.to_owned()])
        };
        Self(words.flat_map(forms).collect())
    }

    fn has(&self, folded: &str) -> bool {
        self.0.contains(folded)
    }
}

/// How a word is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    /// Chinese, which the dictionary cuts.
    Chinese,
    /// A run of kanji, or of katakana, in Japanese text.
    Japanese,
    /// Any script that puts spaces between words.
    Spaced,
}

/// One word of a text.
pub(super) struct Word {
    /// In bytes.
    pub(super) range: Range<usize>,
    pub(super) script: Script,
}

fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}')
}

fn is_hiragana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{309f}')
}

fn is_katakana(character: char) -> bool {
    matches!(character, '\u{30a1}'..='\u{30fa}' | 'ー')
}

fn is_spaced_letter(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || !matches!(character, '\0'..='\u{7f}' | '\u{3000}'..='\u{9fff}') && character.is_alphanumeric()
}

/// The length in bytes of the run of `class` that `text` starts with.
fn run_length(text: &str, class: impl Fn(char) -> bool) -> usize {
    text.find(|character| !class(character)).unwrap_or(text.len())
}

/// The length in bytes of the word that `text` starts with, such as `read-only`, `Node.js`, `C++` or `user_id`.
fn spaced_length(text: &str) -> usize {
    let mut end = run_length(text, is_spaced_letter);
    loop {
        let rest = &text[end..];
        let Some(after) = rest.strip_prefix(['-', '_', '.', '\'', '’']) else {
            return end + if end == 1 { run_length(rest, |sign| matches!(sign, '+' | '#')) } else { 0 };
        };
        let part = &after[..run_length(after, is_spaced_letter)];
        let ends_here =
            rest.starts_with('.') && part != "js" && !part.starts_with(|first: char| first.is_ascii_digit());
        if part.is_empty() || ends_here || part == "s" {
            return end;
        }
        end = text.len() - after.len() + part.len();
    }
}

fn cut_chinese(run: &str, start: usize, visit: &mut impl FnMut(Word)) {
    // The dictionary is of Simplified Chinese. A character is replaced only by one of its own length.
    let simplify = |character| Some(fold_char(character)).filter(|&folded| is_han(folded)).unwrap_or(character);
    let simplified: String = run.chars().map(simplify).collect();
    for token in JIEBA.cut(&simplified, false) {
        visit(Word { range: start + token.byte_start..start + token.byte_end, script: Script::Chinese });
    }
}

/// Visits the words of `text` in order, passing over web addresses, mail addresses and `@names`.
pub(super) fn cut(text: &str, mut visit: impl FnMut(Word)) {
    let japanese = text.chars().any(is_hiragana);
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let mut found = |length, script| {
            visit(Word { range: start..start + length, script });
            length
        };
        start += if is_spaced_letter(first) {
            let length = spaced_length(rest);
            if text[..start].ends_with('@') {
                length
            } else if rest.starts_with("www.") || rest[length..].starts_with("://") || rest[length..].starts_with('@') {
                run_length(rest, |character| character.is_ascii_graphic()).max(length)
            } else {
                found(length, Script::Spaced)
            }
        } else if is_katakana(first) {
            found(run_length(rest, is_katakana), Script::Japanese)
        } else if !is_han(first) {
            first.len_utf8()
        } else if japanese {
            found(run_length(rest, is_han), Script::Japanese)
        } else {
            let length = run_length(rest, is_han);
            cut_chinese(&rest[..length], start, &mut visit);
            length
        };
    }
}

/// What a word is good for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Merit {
    /// Nothing: grammar, a number or boilerplate.
    None,
    /// Only as part of a phrase, like 池 in 线程池 or "plan" in "query plan".
    Part,
    /// A keyword by itself, to a degree from 0 to 1.
    Keyword(f32),
}

/// Judges `word`. If it has any merit, also gives its key: what is left without case, script and inflection.
pub(super) fn judge(word: &str, script: Script) -> Option<(String, Merit)> {
    let folded: String = word.chars().map(fold_char).collect();
    if is_stop_word(&folded) || STOP_WORDS.has(&folded) {
        return None;
    }
    if VAGUE_WORDS.has(&folded) {
        return Some((stem(&folded), Merit::Part));
    }
    let merit = match script {
        Script::Chinese => chinese_merit(&folded),
        Script::Japanese if (2..=12).contains(&word.chars().count()) => Merit::Keyword(0.8),
        Script::Japanese => Merit::None,
        Script::Spaced => spaced_merit(word),
    };
    (merit != Merit::None).then(|| (stem(&folded), merit))
}

/// By part of speech, and by how rare the word is in ordinary Chinese.
fn chinese_merit(word: &str) -> Merit {
    let tags = JIEBA.tag(word, false);
    let part_of_speech = tags.first().map_or("x", |tagged| tagged.tag);
    let nominal = part_of_speech.starts_with('n') || matches!(part_of_speech, "vn" | "an" | "j" | "l");
    let has_content = nominal || part_of_speech.starts_with(['v', 'a', 'b']);
    if word.chars().count() == 1 {
        return if has_content { Merit::Part } else { Merit::None };
    }
    // The dictionary counts about 60 million words, and its tags for the rare ones are often wrong.
    let count = JIEBA.suggest_freq(word) as f32;
    let rarity = ((60_000.0 / count).ln() / 4.5).min(1.0);
    if matches!(part_of_speech, "m" | "mq" | "r" | "c" | "t") || !has_content && count > 1500.0 {
        Merit::None
    } else if rarity < 0.25 {
        Merit::Part
    } else {
        Merit::Keyword(rarity * if nominal { 1.0 } else { 0.65 })
    }
}

/// By shape: names have capitals, and versions, hashes and measures have digits.
fn spaced_merit(word: &str) -> Merit {
    let length = word.chars().count();
    let digits = word.chars().filter(|character| character.is_numeric()).count();
    let has_capital = word.chars().any(char::is_uppercase);
    let is_serial = word.starts_with(char::is_numeric) || digits > 3 || digits * 2 >= length;
    let shortest = if has_capital || !word.is_ascii() { 2 } else { 3 };
    if is_serial || !(shortest..=32).contains(&length) || word.contains(['\'', '’']) {
        Merit::None
    } else if word.chars().skip(1).any(char::is_uppercase) {
        Merit::Keyword(1.0)
    } else if !has_capital && (word.ends_with("ly") || word.ends_with("ed")) {
        Merit::Keyword(0.4)
    } else {
        Merit::Keyword(if has_capital { 0.9 } else { 0.75 })
    }
}
