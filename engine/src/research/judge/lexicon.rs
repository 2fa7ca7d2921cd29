//! The words that the judge knows: grammar, units, synonyms and opposites, from `lexicon.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lexer::Lexer;
use super::token::{Case, Force, Joint, Kind, Marker, Reach, Term, Token, Value};

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::parse(include_str!("lexicon.txt")));

struct Entry {
    spelling: &'static str,
    /// The terms of its words or characters, before the lexicon is applied.
    parts: Vec<Term>,
    term: Term,
    kind: Kind,
    family: u16,
    force: Force,
    negated: bool,
    /// Only this spelling counts: "hardly" is no form of "hard".
    exact: bool,
}

pub struct Lexicon {
    /// By first part, longest first.
    entries: FxHashMap<Term, Vec<Entry>>,
}

impl Lexicon {
    fn parse(source: &'static str) -> Self {
        let mut entries: FxHashMap<Term, Vec<Entry>> = FxHashMap::default();
        let mut lexer = Lexer::default();
        let mut section = "";
        for (family, line) in (1..).zip(source.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
                continue;
            }
            let kind = kind_of(section);
            let is_content = Token::new(0..0, Term::of(""), kind).is_content();
            for set in line.split(" / ") {
                let term = Self::term(set.split(", ").next().unwrap_or(set));
                for written in set.split(", ") {
                    let spelling = written.trim_start_matches('!');
                    let parts: Vec<Term> =
                        lexer.split(spelling, 0..spelling.len()).iter().map(|one| one.term).collect();
                    let exact = !is_content && section != "light" && parts.len() == 1 && spelling.is_ascii();
                    let (first, negated) = (parts[0], spelling != written);
                    entries.entry(first).or_default().push(Entry {
                        spelling,
                        parts,
                        term,
                        kind,
                        family,
                        force: force_of(section),
                        negated,
                        exact,
                    });
                }
            }
        }
        for alike in entries.values_mut() {
            alike.sort_by_key(|entry| std::cmp::Reverse(entry.parts.len()));
        }
        Self { entries }
    }

    /// The term of the set that starts with `first`.
    pub fn term(first: &str) -> Term {
        Term::of(&format!("={first}"))
    }

    /// Appends `plain` to `tokens`, with each run that the lexicon knows as one token.
    pub fn apply(&self, text: &str, plain: &[Token], tokens: &mut Vec<Token>) {
        let mut at = 0;
        while let Some(&first) = plain.get(at) {
            let Some(entry) = self.entry_at(text, plain, at) else {
                tokens.push(first);
                at += 1;
                continue;
            };
            at += entry.parts.len();
            let (end, term, kind, family) = (plain[at - 1].end, entry.term, entry.kind, entry.family);
            let token = Token { end, term, kind, family, force: entry.force, ..first };
            if entry.negated {
                tokens.push(Token { kind: Kind::Negator(Reach::RestOfClause), ..token });
            }
            tokens.push(token);
        }
    }

    fn entry_at(&self, text: &str, plain: &[Token], at: usize) -> Option<&Entry> {
        let (first, next) = (&plain[at], plain.get(at + 1));
        let candidates = self.entries.get(&first.term)?;
        let written = &text[first.bytes()];
        let before = text[..first.start as usize].trim_end_matches([' ', '-', '个', '`', '*']);
        let is_measured =
            (at > 0 && matches!(plain[at - 1].kind, Kind::Number(_)) && plain[at - 1].end as usize >= before.len())
                || before.ends_with(['/', '每', '为']);
        let fits = |entry: &&Entry| {
            let run = plain[at..].iter().map(|token| token.term).take(entry.parts.len());
            run.eq(entry.parts.iter().copied()) && (!entry.exact || written.eq_ignore_ascii_case(entry.spelling))
        };
        let is_unit = |entry: &Entry| matches!(entry.kind, Kind::Unit | Kind::Currency);
        let entry = candidates.iter().filter(fits).find(|entry| {
            let is_ambiguous =
                entry.spelling == "min" || (entry.spelling.chars().count() == 1 && first.kind != Kind::Currency);
            !is_unit(entry) || !is_ambiguous || is_measured || matches!(entry.spelling, "%" | "秒")
        })?;
        // Grammar in capitals is a name or a keyword (US, WHO, NOT NULL, Plan A), and so is the end of GPT-4o.
        let is_stressed = written == "NOT" && next.is_some_and(|next| next.case == Case::Lower);
        let is_name = (first.case == Case::Coined && !is_stressed)
            || (written == "A" && next.is_some_and(|next| next.kind == Kind::Glyph || next.joint == Joint::Tight))
            || (at > 0 && (written == "A" || (first.joint == Joint::Tight && first.case != Case::None)));
        let is_numero =
            written == "No" && text[first.end as usize..].starts_with('.') && next.is_some_and(Token::is_figure);
        (!entry.exact || !(is_name || is_numero)).then_some(entry)
    }
}

fn force_of(section: &str) -> Force {
    match section {
        "decisive" => Force::Decisive,
        "measure" => Force::Measure,
        "weak" => Force::Weak,
        "place" => Force::Place,
        _ => Force::Plain,
    }
}

fn kind_of(section: &str) -> Kind {
    match section {
        "filler" | "light" => Kind::Filler,
        "pronoun" => Kind::Pronoun,
        "from" => Kind::Marker(Marker::From),
        "to" => Kind::Marker(Marker::To),
        "by" => Kind::Marker(Marker::By),
        "break" => Kind::Break,
        "list" => Kind::List,
        "ask" => Kind::Ask(None),
        "ask-date" => Kind::Ask(Some(Value::Date)),
        "ask-number" => Kind::Ask(Some(Value::Number)),
        "not" => Kind::Negator(Reach::RestOfClause),
        "non" => Kind::Negator(Reach::NextWord),
        "not-before" => Kind::Negator(Reach::ClauseSoFar),
        "tier" => Kind::Tier,
        "currency" => Kind::Currency,
        "unit" => Kind::Unit,
        "decisive" | "measure" | "weak" | "place" | "word" => Kind::Word,
        _ => unreachable!("the lexicon has no section {section}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_entry_hides_another() {
        let mut hidden = Vec::new();
        for alike in LEXICON.entries.values() {
            for (index, entry) in alike.iter().enumerate() {
                let hides = |earlier: &&Entry| {
                    earlier.parts == entry.parts
                        && earlier.term != entry.term
                        && (!earlier.exact || earlier.spelling == entry.spelling)
                        && earlier.spelling != "min"
                };
                hidden.extend(alike[..index].iter().find(hides).map(|earlier| (earlier.spelling, entry.spelling)));
            }
        }
        assert_eq!(hidden, []);
    }
}
