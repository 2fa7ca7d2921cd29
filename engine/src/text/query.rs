//! What a query asks for: weighted terms and quoted phrases. Any text is a valid query.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::filler::{is_stop_word, question_words};
use super::quote::{Folded, Phrase, Rules};
use super::{TermId, TokenKind, analyse, fold};

/// Bytes of one wording that are read; the rest is ignored.
const MAX_WORDING: usize = 3_000;
/// How much a guess at an unknown word counts, against the word itself.
const GUESS_WEIGHT: f32 = 0.6;
/// How much a part of an identifier counts, against a word of its own.
const PART_WEIGHT: f32 = 0.5;

fn weight_of(kind: TokenKind) -> f32 {
    match kind {
        TokenKind::Character => 1.0,
        TokenKind::Pair => 0.6,
        TokenKind::Stem | TokenKind::Whole => 1.8,
        TokenKind::Exact => 0.5,
        TokenKind::Link => 1.2,
    }
}

/// A term that some wording uses.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub spelling: String,
    pub kind: TokenKind,
    /// The word as it was typed, folded.
    pub typed: String,
    /// Whether its occurrences are highlighted. Those of a part of a word are only where nothing else matches.
    stands_out: bool,
}

/// A word or character of a wording. Terms are named by their place in [`Query::terms`].
#[derive(Debug, Clone)]
pub(super) struct Unit {
    pub term: usize,
    /// The terms of which any one shows that a passage has it.
    pub witnesses: Vec<usize>,
}

/// One way of putting the query.
#[derive(Debug, Clone, Default)]
pub(super) struct Wording {
    pub weights: Vec<(usize, f32)>,
    pub units: Vec<Unit>,
    pub phrases: Vec<Phrase>,
    /// The terms that a chunk must have if it has the phrases.
    pub required: Vec<usize>,
}

impl Wording {
    pub fn phrases_are_in(&self, text: &str) -> bool {
        self.phrases.is_empty() || {
            let folded = Folded::new(text, Rules::Phrase);
            self.phrases.iter().all(|phrase| folded.find(phrase).is_some())
        }
    }
}

/// A parsed query.
#[derive(Debug, Clone, Default)]
pub struct Query {
    pub(crate) terms: Vec<Term>,
    pub(super) wordings: Vec<Wording>,
    places: FxHashMap<TermId, usize>,
    excluded: Vec<Phrase>,
    /// Whether stop words or question words were left out.
    pub(crate) dropped_fillers: bool,
}

/// A token of a wording that outlives the analysis.
struct Typed {
    id: TermId,
    kind: TokenKind,
    range: Range<usize>,
    spelling: String,
}

impl Query {
    /// Parses one wording. Text in double quotes is a phrase; no other sign means anything.
    pub fn new(text: &str) -> Self {
        Self::fused([text], false)
    }

    /// Parses several wordings of one question. Stop words are dropped unless they are all there is, or are kept.
    pub fn fused<'a>(wordings: impl IntoIterator<Item = &'a str>, keep_stop_words: bool) -> Self {
        let mut query = Self::default();
        for text in wordings {
            query.add_wording(&text[..text.floor_char_boundary(MAX_WORDING)], keep_stop_words);
        }
        query
    }

    /// Leaves out the passages that hold any of these words or phrases.
    pub fn excluding(mut self, phrases: &[String]) -> Self {
        self.excluded = phrases.iter().map(|phrase| Phrase::new(phrase.trim_matches('"'), Rules::Phrase)).collect();
        self
    }

    /// Whether it has nothing to look for, as when it is only punctuation.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Where the query's words are in `text`, as ordered byte ranges that do not touch.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let (mut words, mut characters) = (Vec::new(), Vec::new());
        analyse(text, |token| match self.place_of(token.id) {
            Some(term) if self.terms[term].stands_out => words.push(token.range),
            Some(_) => characters.push(token.range),
            None => {}
        });
        let mut ranges = if words.is_empty() { characters } else { words };
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        ranges
    }

    /// Lets the word spelled `guess` stand in for the term at `unknown`.
    pub(crate) fn add_guess(&mut self, unknown: usize, guess: &str) {
        let term = Term { spelling: guess.into(), kind: TokenKind::Stem, typed: guess.into(), stands_out: true };
        let place = self.intern(TermId::of_word(guess), term);
        for wording in &mut self.wordings {
            let Some(&(_, weight)) = wording.weights.iter().find(|(term, _)| *term == unknown) else { continue };
            if wording.weights.iter().all(|(term, _)| *term != place) {
                wording.weights.push((place, weight * GUESS_WEIGHT));
            }
            for unit in wording.units.iter_mut().filter(|unit| unit.witnesses.contains(&unknown)) {
                unit.witnesses.push(place);
            }
        }
    }

    #[inline]
    pub(super) fn place_of(&self, id: TermId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub(super) fn excludes(&self, text: &str) -> bool {
        !self.excluded.is_empty() && {
            let folded = Folded::new(text, Rules::Phrase);
            self.excluded.iter().any(|phrase| folded.find(phrase).is_some())
        }
    }

    fn intern(&mut self, id: TermId, term: Term) -> usize {
        let stands_out = term.stands_out;
        let place = *self.places.entry(id).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() - 1
        });
        self.terms[place].stands_out |= stands_out;
        place
    }

    fn add_wording(&mut self, text: &str, keep_stop_words: bool) {
        let mut tokens = Vec::new();
        analyse(text, |token| {
            tokens.push(Typed { id: token.id, kind: token.kind, spelling: token.spelling(), range: token.range });
        });
        let quoted = quoted_ranges(text);
        let is_quoted = |token: &Typed| quoted.iter().any(|range| covers(range, &token.range));
        let questions = question_words(text);
        let is_filler = |token: &Typed| match token.kind {
            _ if keep_stop_words || is_quoted(token) => false,
            TokenKind::Stem | TokenKind::Exact => is_stop_word(&fold(&text[token.range.clone()])),
            _ => questions.iter().any(|word| word.start < token.range.end && token.range.start < word.end),
        };
        let mut kept: Vec<&Typed> = tokens.iter().filter(|token| !is_filler(token)).collect();
        if kept.is_empty() {
            kept = tokens.iter().collect();
        }
        self.dropped_fillers |= kept.len() < tokens.len();

        let is_paired = |token: &Typed| {
            token.kind == TokenKind::Character
                && kept.iter().any(|pair| pair.kind == TokenKind::Pair && covers(&pair.range, &token.range))
        };
        let is_part = |token: &Typed| {
            token.kind != TokenKind::Whole
                && kept.iter().any(|whole| whole.kind == TokenKind::Whole && covers(&whole.range, &token.range))
        };
        let places: Vec<usize> = kept
            .iter()
            .map(|token| {
                let (spelling, typed) = (token.spelling.clone(), fold(&text[token.range.clone()]));
                self.intern(
                    token.id,
                    Term { spelling, kind: token.kind, typed, stands_out: !is_paired(token) && !is_part(token) },
                )
            })
            .collect();

        let mut wording = Wording::default();
        for (token, &place) in kept.iter().zip(&places) {
            let weight = weight_of(token.kind) * if is_part(token) { PART_WEIGHT } else { 1.0 };
            match wording.weights.iter_mut().find(|(term, _)| *term == place) {
                Some((_, earlier)) => *earlier = earlier.max(weight),
                None => wording.weights.push((place, weight)),
            }
            if matches!(token.kind, TokenKind::Character | TokenKind::Stem) {
                let around = kept.iter().zip(&places).filter(|(other, _)| covers(&other.range, &token.range));
                let witnesses = around.map(|(_, &other)| other).filter(|&other| other != place || !is_paired(token));
                wording.units.push(Unit { term: place, witnesses: witnesses.collect() });
                if is_quoted(token) && !wording.required.contains(&place) {
                    wording.required.push(place);
                }
            }
        }
        let phrases = quoted.iter().map(|range| Phrase::new(&text[range.clone()], Rules::Phrase));
        wording.phrases = phrases.filter(|phrase| !phrase.is_empty()).collect();
        if !wording.weights.is_empty() {
            self.wordings.push(wording);
        }
    }
}

fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// What stands between each pair of double quotes. A quote with no partner is punctuation.
fn quoted_ranges(text: &str) -> Vec<Range<usize>> {
    let quotes: Vec<_> = text.match_indices(['"', '“', '”', '＂']).collect();
    quotes.as_chunks().0.iter().map(|[(open, mark), (close, _)]| open + mark.len()..*close).collect()
}
