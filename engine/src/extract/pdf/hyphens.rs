//! Decides whether a hyphen at the end of a line belongs to the word, from the document's own vocabulary.

use rustc_hash::FxHashSet;

/// Replaces each soft hyphen with nothing (`effi-cient`) or with a hyphen (`type-specific`).
pub fn resolve(text: String) -> String {
    const SOFT: char = '\u{AD}';
    if !text.contains(SOFT) {
        return text;
    }
    let in_word = |character: char| character.is_alphabetic() || character == '-';
    let words: FxHashSet<&str> = text.split(|character| !in_word(character) && character != SOFT).collect();
    let mut resolved = String::with_capacity(text.len());
    for part in text.split(SOFT) {
        let head = resolved.rsplit(|character| !in_word(character)).next().unwrap_or_default();
        let tail = part.split(|character| !in_word(character)).next().unwrap_or_default();
        let is_word = |half: &str| half.len() >= 4 && words.contains(half);
        let is_compound = !head.is_empty()
            && !words.contains(format!("{head}{tail}").as_str())
            && (words.contains(format!("{head}-{tail}").as_str())
                || tail.starts_with(char::is_uppercase)
                || (is_word(head) && is_word(tail)));
        if is_compound {
            resolved.push('-');
        }
        resolved.push_str(part);
    }
    resolved
}
