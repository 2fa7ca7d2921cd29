//! Reduces tokens to their content, noting for each word its clause, its role and whether it is negated.

use super::lexicon::Lexicon;
use super::token::{Force, Form, Kind, Marker, Reach, Term, Token};

/// One piece of content in a claim or a statement.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub token: Token,
    /// Counted through the statement.
    pub clause: usize,
    /// In a table row, counted from 1. Otherwise 0.
    pub cell: usize,
    /// The byte at which its negator starts.
    pub negator: Option<u32>,
    /// The "from", "to" or "by" before it.
    pub marker: Option<Marker>,
    /// The unit that follows a number.
    pub unit: Option<Term>,
    /// Whether it starts a sentence or a cell, where a capital means nothing.
    pub opens: bool,
    /// Whether it follows the slot before with no word between them.
    pub touches: bool,
    /// Whether it comes from a table's header.
    pub is_label: bool,
    /// Set by the reader of the claim or the page, who knows what a name looks like there.
    pub is_name: bool,
}

impl Slot {
    /// How much it says, in words.
    pub fn weight(&self) -> f32 {
        match self.token.kind {
            Kind::Glyph | Kind::Number(Form::Idiom) => 0.5,
            _ => 1.0,
        }
    }

    /// Whether it is a number or a date that must be taken literally.
    pub fn is_figure(&self) -> bool {
        self.token.is_figure() && self.token.kind != Kind::Number(Form::Idiom)
    }

    /// Whether both are figures that could stand in each other's place.
    pub fn is_like(&self, other: &Slot) -> bool {
        let is_time =
            |slot: &Slot| matches!(slot.token.kind, Kind::Date(_) | Kind::Number(Form::Year(_))) && slot.unit.is_none();
        self.is_figure() && other.is_figure() && self.unit == other.unit && is_time(self) == is_time(other)
    }
}

/// Whether a word that opens a sentence is more likely a common word than a name.
pub fn looks_common(token: &Token, written: &str) -> bool {
    const ENDINGS: [&str; 12] = ["s", "ed", "ing", "ly", "tion", "ment", "ity", "ance", "ence", "ive", "able", "ful"];
    if token.family != 0 {
        return token.force != Force::Place;
    }
    !written.contains(['\'', '’']) && ENDINGS.iter().any(|ending| written.ends_with(ending))
}

/// The content of one sentence.
pub fn read(tokens: &[Token]) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    let (mut clause, mut marker) = (0, None);
    // The open negator, the weight that it can still negate, and the first slot after it.
    let mut negation: Option<(u32, f32, usize)> = None;
    // A negation goes on after an aside in brackets.
    let mut suspended = None;
    let negate_clause = |slots: &mut [Slot], clause: usize, negator: u32| {
        for slot in slots.iter_mut().rev().take_while(|slot| slot.clause == clause) {
            slot.negator = Some(negator);
        }
    };
    let end = Token::new(0..0, Term::of(""), Kind::Break);
    for (index, token) in tokens.iter().chain([&end]).enumerate() {
        match token.kind {
            Kind::Negator(Reach::ClauseSoFar) => negate_clause(&mut slots, clause, token.start),
            Kind::Negator(Reach::NextWord) => negation = Some((token.start, 1.0, slots.len())),
            Kind::Negator(Reach::RestOfClause) => negation = Some((token.start, f32::INFINITY, slots.len())),
            Kind::Marker(role) => marker = Some(role),
            Kind::List => clause += 1,
            // "It is unclear whether ..."
            Kind::Ask(_) if negation.is_some_and(|(.., first)| first == slots.len()) => {}
            Kind::Break | Kind::Bar | Kind::Ask(_) => {
                if token.term == Term::of_glyph('(') {
                    suspended = negation.filter(|(.., first)| *first < slots.len());
                }
                // "Basic does not."
                if let Some((negator, ..)) = negation.take().filter(|(.., first)| *first == slots.len()) {
                    negate_clause(&mut slots, clause, negator);
                }
                (clause, marker) = (clause + 1, None);
                if token.term == Term::of_glyph(')') {
                    negation = suspended.take();
                }
            }
            Kind::Filler | Kind::Pronoun => {}
            _ => {
                let is_number = matches!(token.kind, Kind::Number(_));
                let next = tokens[index + 1..]
                    .iter()
                    .take(2)
                    .find(|next| next.kind != Kind::Filler || next.start == token.end);
                let slot = Slot {
                    token: *token,
                    clause,
                    cell: 0,
                    negator: negation.filter(|(_, reach, _)| *reach > 0.0).map(|(negator, ..)| negator),
                    marker: marker.take(),
                    unit: next.filter(|next| is_number && next.is_unit()).map(|unit| unit.term),
                    opens: index == 0,
                    touches: index > 0 && tokens[index - 1].is_content(),
                    is_label: false,
                    is_name: false,
                };
                if let Some((_, reach, _)) = &mut negation {
                    *reach -= slot.weight();
                }
                slots.push(slot);
            }
        }
    }
    slots
}

/// The content of a table row, each cell led by its column's header. A tick reads "supported", a cross "not supported".
pub fn read_row(text: &str, header: &[Token], row: &[Token]) -> Vec<Slot> {
    let support = Lexicon::term("support");
    let mut labels = header.split(|token| token.kind == Kind::Bar);
    let (mut slots, mut first_clause) = (Vec::<Slot>::new(), 0);
    for (cell, tokens) in row.split(|token| token.kind == Kind::Bar).enumerate() {
        let label = read(labels.next().unwrap_or_default());
        let mut content = match tokens {
            [] => continue,
            [only] => {
                let yes = Token::new(only.bytes(), support, Kind::Word);
                match &text[only.bytes()] {
                    "Y" | "Yes" | "是" | "有" => read(&[yes]),
                    "N" | "No" | "no" | "否" | "无" => {
                        read(&[Token { kind: Kind::Negator(Reach::NextWord), ..yes }, yes])
                    }
                    _ => read(tokens),
                }
            }
            _ => read(tokens),
        };
        let negator = content.first().and_then(|first| first.negator);
        let clauses = content.last().map_or(0, |last| last.clause) + 1;
        slots.extend(label.into_iter().map(|slot| Slot {
            cell,
            clause: first_clause,
            negator: negator.or(slot.negator),
            is_label: true,
            ..slot
        }));
        for slot in &mut content {
            (slot.cell, slot.clause) = (cell, slot.clause + first_clause);
        }
        slots.append(&mut content);
        first_clause += clauses;
    }
    // With crosses and no tick, what the row names is not there at all.
    let marks: Vec<_> =
        slots.iter().filter(|slot| slot.token.term == support && !slot.is_label).map(|slot| slot.negator).collect();
    if let Some(&negator) = marks.first().filter(|_| marks.iter().all(Option::is_some)) {
        slots.iter_mut().filter(|slot| slot.cell == 1 && !slot.is_label).for_each(|slot| slot.negator = negator);
    }
    slots
}
