//! The words and phrases that one document dwells on. They depend on that document alone, so they can be cached.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::prose::{self, Place};
use super::words::{self, Merit, Script, Word};

/// How much of a document is read, in bytes. What it is about shows in its opening.
pub(super) const OPENING_BYTES: usize = 16 * 1024;

const MOST_TERMS: usize = 64;
/// Runs of this many words are counted, but only to know their parts for fragments.
const MOST_RUN_WORDS: usize = 5;
const MOST_SPACED_WORDS: usize = 3;
const MOST_CHINESE_CHARACTERS: usize = 7;
/// A phrase accounts for at least this share of the mentions of its rarest word.
const LEAST_COHESION: f32 = 0.4;
/// A term is a fragment if one longer phrase accounts for this share of its mentions.
const FRAGMENT_SHARE: f32 = 0.75;

/// A document's terms, strongest first, packed because thousands of these are kept.
#[derive(Debug)]
pub(super) struct Terms {
    /// A line for each: its key, a tab, and its spelling.
    lines: Box<str>,
    weights: Box<[f32]>,
}

/// A word or phrase of a document.
pub(super) struct Term<'a> {
    /// The same for every spelling.
    pub(super) key: &'a str,
    /// As this document writes it.
    pub(super) spelling: &'a str,
    /// Grows with its mentions and its merit.
    pub(super) weight: f32,
}

impl Terms {
    pub(super) fn read(title: &str, tags: &[String], text: &str) -> Self {
        let mut seen = String::new();
        let mut pieces = Vec::new();
        let mut add = |piece: &str, place| {
            pieces.push((seen.len()..seen.len() + piece.len(), place));
            seen.push_str(piece);
            seen.push('\n');
        };
        add(title, Place::Title);
        tags.iter().for_each(|tag| add(tag, Place::Title));
        prose::visit(&text[..text.floor_char_boundary(OPENING_BYTES)], |piece, place| {
            // A title is usually taken from a heading, and saying it twice does not make it a phrase.
            if piece != title {
                add(piece, place);
            }
        });

        let mut reading = Reading { text: &seen, ..Reading::default() };
        pieces.into_iter().for_each(|(range, place)| reading.add(range, place));
        let mut terms = reading.candidates();
        terms.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(a.spelling.cmp(b.spelling)));
        terms.truncate(MOST_TERMS);

        let mut lines = String::new();
        for term in &terms {
            let gap = if term.spelling.contains(' ') { " " } else { "" };
            lines.extend([&reading.keys(&term.phrase).join(gap), "\t", term.spelling, "\n"]);
        }
        Self { lines: lines.into(), weights: terms.iter().map(|term| term.weight).collect() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Term<'_>> {
        let pairs = self.lines.lines().filter_map(|line| line.split_once('\t'));
        pairs.zip(&self.weights).map(|((key, spelling), &weight)| Term { key, spelling, weight })
    }
}

/// The numbers of a run of words, padded with [`NO_WORD`].
type Phrase = [u32; MOST_RUN_WORDS];
const NO_WORD: u32 = u32::MAX;

fn phrase_of(words: impl IntoIterator<Item = u32>) -> Phrase {
    let mut words = words.into_iter();
    std::array::from_fn(|_| words.next().unwrap_or(NO_WORD))
}

fn words_of(phrase: &Phrase) -> &[u32] {
    &phrase[..phrase.iter().take_while(|&&word| word != NO_WORD).count()]
}

fn is_short(phrase: &Phrase, spelling: &str) -> bool {
    let words = words_of(phrase).len();
    if spelling.contains(' ') {
        words <= MOST_SPACED_WORDS
    } else {
        words < MOST_RUN_WORDS && spelling.chars().count() <= MOST_CHINESE_CHARACTERS
    }
}

/// The mentions of one word or phrase.
#[derive(Clone, Copy)]
struct Tally<'a> {
    /// The one that prose uses most, by a running majority vote.
    spelling: &'a str,
    lead: u32,
    count: u32,
    weight: f32,
}

impl<'a> Tally<'a> {
    fn new(spelling: &'a str) -> Self {
        Self { spelling, lead: 0, count: 0, weight: 0.0 }
    }

    fn add(&mut self, spelling: &'a str, place: Place) {
        if place != Place::Code {
            if self.lead == 0 {
                self.spelling = spelling;
            }
            self.lead = if spelling == self.spelling { self.lead + 1 } else { self.lead - 1 };
        }
        self.count += 1;
        self.weight += place.weight();
    }
}

struct Entry<'a> {
    key: String,
    merit: Merit,
    tally: Tally<'a>,
}

struct Mention {
    word: u32,
    at: Word,
    place: Place,
}

struct Candidate<'a> {
    phrase: Phrase,
    spelling: &'a str,
    weight: f32,
}

#[derive(Default)]
struct Reading<'a> {
    text: &'a str,
    entries: Vec<Entry<'a>>,
    by_key: FxHashMap<String, u32>,
    /// `None` for a spelling of no merit.
    by_spelling: FxHashMap<&'a str, Option<u32>>,
    mentions: Vec<Mention>,
}

impl<'a> Reading<'a> {
    fn add(&mut self, piece: Range<usize>, place: Place) {
        let text = self.text;
        words::cut(&text[piece.clone()], |Word { range, script }| {
            let range = piece.start + range.start..piece.start + range.end;
            let spelling = &text[range.clone()];
            let Some(word) = self.number_of(spelling, script) else { return };
            self.entries[word as usize].tally.add(spelling, place);
            if place != Place::Code {
                self.mentions.push(Mention { word, at: Word { range, script }, place });
            }
        });
    }

    fn number_of(&mut self, spelling: &'a str, script: Script) -> Option<u32> {
        *self.by_spelling.entry(spelling).or_insert_with(|| {
            let (key, merit) = words::judge(spelling, script)?;
            Some(*self.by_key.entry(key).or_insert_with_key(|key| {
                self.entries.push(Entry { key: key.clone(), merit, tally: Tally::new(spelling) });
                self.entries.len() as u32 - 1
            }))
        })
    }

    fn keys(&self, phrase: &Phrase) -> Vec<&str> {
        words_of(phrase).iter().map(|&word| self.entries[word as usize].key.as_str()).collect()
    }

    fn are_adjacent(&self, left: &Word, right: &Word) -> bool {
        let gap = if left.script == Script::Spaced { " " } else { "" };
        left.script == right.script && &self.text[left.range.end..right.range.start] == gap
    }

    /// Runs of words that recur, and that account for much of the use of one of those words.
    fn phrases(&self) -> FxHashMap<Phrase, Tally<'a>> {
        let count_of = |word: u32| self.entries[word as usize].tally.count;
        let joined = |left: &Mention, right: &Mention| {
            count_of(left.word) > 1 && count_of(right.word) > 1 && self.are_adjacent(&left.at, &right.at)
        };
        let mut phrases = FxHashMap::default();
        for run in self.mentions.chunk_by(joined) {
            for window in (2..=MOST_RUN_WORDS).flat_map(|length| run.windows(length)) {
                let spelling = &self.text[window[0].at.range.start..window[window.len() - 1].at.range.end];
                let phrase = phrase_of(window.iter().map(|mention| mention.word));
                phrases.entry(phrase).or_insert(Tally::new(spelling)).add(spelling, window[0].place);
            }
        }
        phrases.retain(|phrase, tally| {
            let rarest = words_of(phrase).iter().map(|&word| count_of(word)).min().unwrap_or(1);
            tally.count > 1 && tally.weight >= 3.0 && tally.count as f32 >= LEAST_COHESION * rarest as f32
        });
        phrases
    }

    fn candidates(&self) -> Vec<Candidate<'a>> {
        let phrases = self.phrases();
        let mut inside_longer: FxHashMap<Phrase, u32> = FxHashMap::default();
        for (phrase, tally) in &phrases {
            let words = words_of(phrase);
            for part in (1..words.len()).flat_map(|length| words.windows(length)) {
                let most = inside_longer.entry(phrase_of(part.iter().copied())).or_default();
                *most = tally.count.max(*most);
            }
        }

        let words = self.entries.iter().zip(0..).map(|(entry, word)| (phrase_of([word]), entry.tally));
        let candidate = |(phrase, tally): (Phrase, Tally<'a>)| {
            let absorbed = inside_longer.get(&phrase).map_or(0.0, |&count| count as f32 / tally.count as f32);
            let is_phrase = words_of(&phrase).len() > 1;
            if is_phrase && (absorbed >= FRAGMENT_SHARE || !is_short(&phrase, tally.spelling)) {
                return None;
            }
            // A word inside a phrase still links documents, but ranks below the phrase.
            let weight = (tally.weight * (1.0 - 0.8 * absorbed)).sqrt() * self.merit_of(&phrase, tally.count)?;
            Some(Candidate { phrase, spelling: tally.spelling, weight })
        };
        words.chain(phrases).filter_map(candidate).collect()
    }

    fn merit_of(&self, phrase: &Phrase, count: u32) -> Option<f32> {
        let words = words_of(phrase);
        let merits = words.iter().filter_map(|&word| match self.entries[word as usize].merit {
            Merit::Keyword(merit) => Some(merit),
            _ => None,
        });
        let best = merits.reduce(f32::max);
        // The more words and the fewer mentions, the likelier that they met by chance.
        let confidence = (count as f32 / (words.len() + 1) as f32).min(1.0);
        if words.len() == 1 { best } else { Some(best.unwrap_or(0.0).max(0.7) * confidence) }
    }
}
