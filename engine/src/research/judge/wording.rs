//! What a claim asks of a page: its words, names and figures, and how strictly they are meant.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{is_glyph, tokens_of};
use super::lexicon::Lexicon;
use super::page::{Page, Role};
use super::reading::{self, Slot};
use super::token::{Case, Force, Joint, Kind, Term, Token, Value};
use crate::research::request::Claim;

/// The most tokens of a heading that is little more than a name.
const SHORT_HEADING: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Its words are what the page must say.
    Assertion,
    /// Its words only locate the required phrases.
    Keywords,
    /// Any answer covers it, a negative one too.
    Question,
}

pub struct Wording {
    text: String,
    pub style: Style,
    /// The content of the query.
    pub slots: Vec<Slot>,
    /// The content of each required phrase.
    pub phrases: Vec<Vec<Slot>>,
    /// The sort of value that a passage must give.
    pub demand: Option<Value>,
    /// In "which company", the slot that only says what sort of name is asked for.
    pub sort_asked: Option<usize>,
    /// The terms of the scope's phrases, which hold for the whole page.
    pub scope: FxHashSet<Term>,
    usage: FxHashMap<Term, Usage>,
}

/// How the page uses one term of the query.
#[derive(Default)]
struct Usage {
    count: usize,
    is_capitalised: bool,
    /// Whether a heading has it after a hyphen, as it would a setting's name.
    is_in_key: bool,
    /// The short headings that have it.
    headings: Vec<usize>,
    /// The terms that stand close to it where it is capitalised.
    companions: FxHashSet<Term>,
}

/// The sort of value that a word such as "price" stands for.
pub fn value_named(term: Term) -> Option<Value> {
    let names = [("price", Value::Price), ("date", Value::Date), ("version", Value::Version)];
    names.into_iter().find(|(name, _)| Lexicon::term(name) == term).map(|(_, value)| value)
}

impl Wording {
    pub fn new(claim: &Claim, page: &Page) -> Self {
        let is_sentence = claim.query.ends_with(['.', '。']);
        let own = tokens_of(&claim.query);
        // In English only a first word asks: "the man who left" does not.
        let asks = |(index, token): (usize, &Token)| {
            matches!(token.kind, Kind::Ask(_))
                && (index == 0 || (token.case == Case::None && !own[..index].iter().any(embeds_question)))
        };
        let style = if claim.query.ends_with(['?', '？']) || (!is_sentence && own.iter().enumerate().any(asks)) {
            Style::Question
        } else if claim.phrases.is_empty() || is_sentence || states_its_phrases(claim, &own) {
            Style::Assertion
        } else {
            Style::Keywords
        };
        let phrases: Vec<_> = claim.phrases.iter().map(|phrase| reading::read(&tokens_of(phrase))).collect();
        let text = match subject_among(&phrases, &own) {
            Some(subject) => format!("{}, {}", claim.phrases[subject], claim.query),
            None => claim.query.clone(),
        };
        let tokens = tokens_of(&text);
        let slots = reading::read(&tokens);
        let scope =
            claim.scope.must_include.iter().flat_map(|phrase| tokens_of(phrase)).map(|token| token.term).collect();
        let mut wording =
            Self { text, style, usage: usage(&slots, page), slots, phrases, demand: None, sort_asked: None, scope };
        wording.mark_names(page);
        if !wording.phrases.is_empty() {
            wording.drop_foreign_words(page);
        }
        wording.demand = wording.demanded(&tokens).filter(|_| !is_sentence);
        let asks_which = wording.text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("which "));
        wording.sort_asked =
            (asks_which && wording.demand.is_none() && wording.slots.first().is_some_and(|first| !first.is_name))
                .then_some(0);
        wording
    }

    /// The page's own spelling outweighs the claim's, which may be all in lower case or in title case.
    fn mark_names(&mut self, page: &Page) {
        let is_amid_glyphs = self.text.contains(is_glyph);
        for index in 0..self.slots.len() {
            let Slot { token, opens, .. } = self.slots[index];
            let usage = &self.usage[&token.term];
            let is_common = page.is_common(token.term);
            let looks_common = is_common || reading::looks_common(&token, &self.text[token.bytes()]);
            self.slots[index].is_name = match token.case {
                _ if token.is_unit() || token.is_figure() => false,
                _ if token.kind == Kind::Tier => {
                    token.case != Case::Lower || usage.is_capitalised || token.term != Lexicon::term("plus")
                }
                Case::None => false,
                _ if is_amid_glyphs => true,
                Case::Coined => true,
                Case::Lower => usage.is_capitalised && !looks_common,
                Case::Capital if opens => !looks_common,
                Case::Capital => usage.is_capitalised || !(is_common || token.family != 0),
            };
            if index > 0 && token.joint == Joint::Hyphen && usage.is_in_key && !self.slots[index - 1].is_figure() {
                self.slots[index - 1..=index].iter_mut().for_each(|part| part.is_name = true);
            }
        }
    }

    /// A query in another language than the page's leaves the decision to the phrases, its names and its figures.
    fn drop_foreign_words(&mut self, page: &Page) {
        let (is_amid_glyphs, usage) = (self.text.contains(is_glyph), &self.usage);
        self.slots.retain(|slot| match slot.token.case {
            _ if slot.is_figure() => true,
            Case::None if slot.token.kind == Kind::Tier => true,
            Case::None => page.is_east_asian || (slot.token.kind != Kind::Glyph && usage[&slot.token.term].count > 0),
            _ => !page.is_east_asian || is_amid_glyphs || usage[&slot.token.term].count > 0,
        });
    }

    /// "When" asks for a date, and "Acme price" for a price, unless a phrase says what the answer is.
    fn demanded(&self, tokens: &[Token]) -> Option<Value> {
        if self.is_answered() || self.slots.iter().any(|slot| slot.negator.is_some()) {
            return None;
        }
        let asked = tokens.iter().find_map(|token| if let Kind::Ask(value) = token.kind { value } else { None });
        let is_head = |index: &usize| self.slots.get(index + 1).is_none_or(|next| !next.touches || next.is_figure());
        let heads = || (0..self.slots.len()).filter(is_head).map(|index| self.slots[index].token);
        let heads = || heads().filter(|head| head.joint == Joint::Apart && head.case != Case::Coined);
        let named = || heads().find_map(|head| value_named(head.term));
        // "The port can be changed" says all that it means to, and "Acme default port" does not.
        let is_open_ended =
            self.style == Style::Question || (!self.slots.iter().any(Slot::is_figure) && !has_verb(&self.text, tokens));
        let measured = || heads().find(|head| is_open_ended && head.force == Force::Measure);
        asked.filter(|_| self.style == Style::Question).or_else(named).or_else(|| measured().map(|_| Value::Number))
    }

    /// Whether a phrase says more than the query and a unit do: "$20" does, and "per month" does not.
    pub fn is_answered(&self) -> bool {
        self.phrases.iter().flatten().any(|slot| !slot.token.is_unit() && !self.has(slot))
    }

    /// Whether the query has what this slot of a page says.
    pub fn has(&self, given: &Slot) -> bool {
        self.slots.iter().any(|slot| slot.token.is_stated_by(&given.token))
    }

    /// How often the page has this slot of the query.
    pub fn mentions(&self, slot: &Slot) -> usize {
        self.usage[&slot.token.term].count
    }

    /// The short headings that have this slot of the query.
    pub fn headed(&self, slot: &Slot) -> &[usize] {
        &self.usage[&slot.token.term].headings
    }

    /// The terms that the page writes close to this name of the query.
    pub fn companions(&self, slot: &Slot) -> impl Iterator<Item = Term> {
        self.usage[&slot.token.term].companions.iter().copied()
    }

    /// The slots that make one name with this one.
    pub fn name_around(&self, index: usize) -> Range<usize> {
        let slots = &self.slots;
        let joins = |at: &usize| slots[*at].touches && slots[*at].is_name && slots[*at - 1].is_name;
        index - (1..=index).rev().take_while(joins).count()
            ..index + 1 + (index + 1..slots.len()).take_while(joins).count()
    }

    /// The claim's own words for a run of slots.
    pub fn spell(&self, run: Range<usize>) -> &str {
        let tokens = || self.slots[run.clone()].iter().map(|slot| slot.token);
        let (start, end) = (tokens().map(|token| token.start).min(), tokens().map(|token| token.end).max());
        &self.text[start.unwrap_or(0) as usize..end.unwrap_or(0) as usize]
    }

    /// One slot, with its unit, in quotation marks.
    pub fn quote(&self, index: usize) -> String {
        let end = index + 1 + usize::from(self.slots[index].unit.is_some());
        format!("{:?}", self.spell(index..end.min(self.slots.len())))
    }

    /// Whether a slot is more likely a verb or an adverb, which have many synonyms, than a thing.
    pub fn is_verbal(&self, index: usize) -> bool {
        const BEFORE_VERBS: [&str; 12] =
            ["to", "will", "would", "can", "could", "not", "has", "have", "had", "is", "are", "was"];
        let slot = &self.slots[index];
        let written = &self.text[slot.token.bytes()];
        let before = self.text[..slot.token.start as usize].split_whitespace().next_back().unwrap_or_default();
        let follows_name = index > 0 && slot.touches && self.slots[index - 1].is_name;
        slot.token.case == Case::Lower
            && (["ed", "ing", "ly"].iter().any(|ending| written.ends_with(ending))
                || BEFORE_VERBS.contains(&before)
                || (follows_name && written.ends_with('s')))
    }
}

/// A sentence with one of these only reports the question that follows: "it checks whether ...".
fn embeds_question(token: &Token) -> bool {
    ["check", "confirm", "control", "specify"].map(Lexicon::term).contains(&token.term)
}

/// Whether a query reads as a sentence, and not as a list of keywords.
fn has_verb(text: &str, tokens: &[Token]) -> bool {
    const VERBS: [&str; 26] = [
        "is", "are", "was", "were", "has", "have", "had", "can", "will", "uses", "supports", "是", "为", "用", "使用",
        "有", "会", "可以", "支持", "占", "需要", "设为", "用来", "用于", "决定", "表示",
    ];
    tokens.iter().any(|token| VERBS.contains(&&text[token.bytes()]))
}

/// "The default allocator is jemalloc", with the phrase "jemalloc", asserts; it does not merely point at the phrase.
fn states_its_phrases(claim: &Claim, tokens: &[Token]) -> bool {
    has_verb(&claim.query, tokens) && claim.phrases.iter().all(|phrase| claim.query.contains(phrase))
}

/// Of the phrases "Acme Pro" and "$5", the first is what the second must be said of, even if the query omits it.
fn subject_among(phrases: &[Vec<Slot>], query: &[Token]) -> Option<usize> {
    let is_name =
        |slot: &Slot| matches!(slot.token.case, Case::Capital | Case::Coined) || slot.token.kind == Kind::Tier;
    let mut names =
        (0..phrases.len()).filter(|index| !phrases[*index].is_empty() && phrases[*index].iter().all(is_name));
    let only = names.next().filter(|_| names.next().is_none() && phrases.iter().flatten().any(Slot::is_figure))?;
    phrases[only].iter().any(|slot| query.iter().all(|token| token.term != slot.token.term)).then_some(only)
}

fn usage(slots: &[Slot], page: &Page) -> FxHashMap<Term, Usage> {
    const MOST_NOTED: usize = 256;
    let mut all: FxHashMap<_, _> = slots.iter().map(|slot| (slot.token.term, Usage::default())).collect();
    for (index, statement) in page.statements.iter().enumerate() {
        let (tokens, is_heading) = (page.tokens(index), matches!(statement.role, Role::Heading(_)));
        for (at, token) in tokens.iter().enumerate() {
            let Some(usage) = all.get_mut(&token.term) else { continue };
            usage.count += 1;
            usage.is_in_key |= is_heading && token.joint == Joint::Hyphen && tokens[0].case == Case::Lower;
            if is_heading && tokens.len() <= SHORT_HEADING && usage.headings.len() < MOST_NOTED {
                usage.headings.push(index);
            }
            if matches!(token.case, Case::Capital | Case::Coined) && usage.count <= MOST_NOTED {
                usage.is_capitalised = true;
                usage.companions.extend(tokens[at.saturating_sub(3)..].iter().take(7).map(|near| near.term));
            }
        }
    }
    all
}
