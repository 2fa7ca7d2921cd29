//! What the judge sees of a text: words, figures, negations and clause ends, each with its place.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use crate::research::dates::Date;

/// These make opposites of any two words that differ only by them.
#[rustfmt::skip]
const OPPOSITE_GLYPHS: [[char; 2]; 20] = [
    ['大', '小'], ['高', '低'], ['长', '短'], ['快', '慢'], ['多', '少'], ['多', '单'], ['前', '后'], ['内', '外'], ['上', '下'], ['读', '写'],
    ['强', '弱'], ['新', '旧'], ['左', '右'], ['冷', '热'], ['深', '浅'], ['增', '减'], ['升', '降'], ['入', '出'], ['早', '晚'], ['软', '硬'],
];

/// The meaning of a token. Spellings and synonyms of one thing share it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term(u64);

impl Term {
    pub fn of(normal_form: &str) -> Self {
        Self(FxBuildHasher.hash_one(normal_form))
    }

    pub fn of_glyph(glyph: char) -> Self {
        Self(glyph.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// One character of a script that is written without spaces.
    Glyph,
    /// A word such as "Pro", which makes another product of a name.
    Tier,
    Unit,
    Currency,
    Number(Form),
    Date(Date),
    /// A word that says nothing of its own.
    Filler,
    Pronoun,
    /// A word that gives the next one its role.
    Marker(Marker),
    /// A question word.
    Ask(Option<Value>),
    Negator(Reach),
    /// "or", "that" and their like: ends a clause, but not a negation.
    List,
    /// Ends a clause.
    Break,
    /// Ends a table cell.
    Bar,
}

/// How much hangs on a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Force {
    /// It only joins a subject to its figure, as "stands at" does.
    Weak,
    Plain,
    /// It names a country, and so is a name even where it opens a sentence.
    Place,
    /// It names a measure, such as "diameter", and so asks for a number.
    Measure,
    /// Without it a claim says something else: "default", "fell".
    Decisive,
}

/// How a number is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// A decimal or a version.
    Dotted,
    Year(u16),
    /// "one" or "first", which often count nothing.
    Idiom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    From,
    To,
    By,
}

/// What a negator negates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    NextWord,
    RestOfClause,
    ClauseSoFar,
}

/// A sort of value that a claim can ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Price,
    Date,
    Version,
    Number,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Case {
    /// Not a word of an alphabet.
    None,
    Lower,
    Capital,
    /// `NASA`, `iPhone`, `max_size`.
    Coined,
}

/// What lies between a token and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    Apart,
    Hyphen,
    /// Nothing or a dot, inside a name such as `RAV4` or `log.file`.
    Tight,
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub term: Term,
    pub kind: Kind,
    pub case: Case,
    pub joint: Joint,
    /// The token's line in the lexicon, or 0. Different terms of one line exclude each other.
    pub family: u16,
    pub force: Force,
}

impl Token {
    pub fn new(bytes: Range<usize>, term: Term, kind: Kind) -> Self {
        let (start, end) = (bytes.start as u32, bytes.end as u32);
        Self { start, end, term, kind, case: Case::None, joint: Joint::Apart, family: 0, force: Force::Plain }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Date(_))
    }

    pub fn is_unit(&self) -> bool {
        matches!(self.kind, Kind::Unit | Kind::Currency)
    }

    /// Whether it says something about the world, and not only about the sentence.
    pub fn is_content(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Glyph | Kind::Tier) || self.is_figure() || self.is_unit()
    }

    pub fn year(&self) -> Option<u16> {
        match self.kind {
            Kind::Number(Form::Year(year)) => Some(year),
            Kind::Date(date) => date.year,
            _ => None,
        }
    }

    /// Whether `other` says at least what this token says. A full date states its month and its year.
    pub fn is_stated_by(&self, other: &Token) -> bool {
        match (self.kind, other.kind) {
            (Kind::Date(wanted), Kind::Date(given)) => {
                wanted.month == given.month
                    && wanted.day.is_none_or(|day| given.day == Some(day))
                    && wanted.year.is_none_or(|year| given.year == Some(year))
            }
            (Kind::Number(Form::Year(year)), Kind::Date(given)) => given.year == Some(year),
            _ => self.term == other.term,
        }
    }

    pub fn excludes(&self, other: &Token) -> bool {
        let is_pair = |[one, another]: [char; 2]| {
            let pair = [Term::of_glyph(one), Term::of_glyph(another)];
            pair.contains(&self.term) && pair.contains(&other.term)
        };
        let is_family = self.family != 0 && self.family == other.family;
        self.term != other.term && (is_family || (self.kind == Kind::Glyph && OPPOSITE_GLYPHS.into_iter().any(is_pair)))
    }
}
