//! What a word that no document has may have been meant as: the start or the middle of a word, or a slip of one key.

use memchr::memmem;
use rusqlite::Connection;

use super::Snapshot;
use crate::Result;
use crate::knowledge::paths::range_of;
use crate::text::stem;

/// Terms tried for one unknown word.
const MAX_GUESSES: usize = 6;
/// Letters that a word needs before it is taken for the start of another, and for anything else.
const MIN_PREFIX: usize = 3;
const MIN_INEXACT: usize = 4;

impl Snapshot {
    /// Terms that may stand for `word`, which is folded: the closest first.
    pub fn guesses(&self, connection: &Connection, word: &str) -> Result<Vec<String>> {
        let letters = word.chars().count();
        // A number that is nearly right is wrong.
        if letters < MIN_PREFIX || !word.contains(char::is_alphabetic) {
            return Ok(Vec::new());
        }
        let mut select =
            connection.prepare_cached("SELECT term FROM term_list WHERE term > ?1 AND term < ?2 LIMIT 24")?;
        let mut found = select.query_map(range_of(word), |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
        // `node1` is not the start of `node12`, though a short hash is the start of a long one.
        found.retain(|term| {
            letters >= 7 || !(word.ends_with(char::is_numeric) && term[word.len()..].starts_with(char::is_numeric))
        });
        if letters >= MIN_INEXACT && word.chars().all(char::is_alphabetic) {
            let words = self.words(connection)?;
            let near = one_edit_away(words, word).chain(words_holding(words, word).take(200));
            found.extend(near.map(str::to_owned));
        }
        found.sort_by_key(|term| term.len().abs_diff(word.len()));
        let mut guesses: Vec<String> = Vec::new();
        for term in found.iter().take(4 * MAX_GUESSES) {
            // A stem stands for all its forms, but a term that is a stem already may not survive being stemmed again.
            for guess in [stem(term), term.clone()] {
                if guesses.contains(&guess) {
                    break;
                }
                if self.postings(connection, &guess)?.len() > 0 {
                    guesses.push(guess);
                    break;
                }
            }
            if guesses.len() == MAX_GUESSES {
                break;
            }
        }
        Ok(guesses)
    }

    fn words(&self, connection: &Connection) -> Result<&str> {
        if let Some(words) = self.words.get() {
            return Ok(words);
        }
        let sql = "SELECT concat(char(10), group_concat(word, char(10)), char(10)) FROM words";
        let words = connection.query_row(sql, [], |row| row.get(0))?;
        Ok(self.words.get_or_init(|| words))
    }
}

/// The words in which `part` occurs. It may start or end with the line break that parts them.
fn words_holding<'a>(words: &'a str, part: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let skip = usize::from(part.starts_with('\n'));
    let places = memmem::find_iter(words.as_bytes(), part).into_owned();
    places.filter_map(move |at| words[words[..at + skip].rfind('\n')? + 1..].split('\n').next())
}

/// One edit leaves either what is before a word's middle letter or what is after it as it was.
fn one_edit_away<'a>(words: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let middle = word.floor_char_boundary(word.len() / 2);
    let (head, tail) = (&word[..middle], &word[word.ceil_char_boundary(middle + 1)..]);
    let candidates = words_holding(words, &format!("\n{head}")).chain(words_holding(words, &format!("{tail}\n")));
    candidates.filter(move |other| other.len().abs_diff(word.len()) <= 2 && strsim::osa_distance(word, other) == 1)
}
