//! Picks, in one pass over a page, the few statements that are worth comparing closely with a claim.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Hits;
use super::excerpt::inside;
use super::page::Page;
use super::token::{Kind, Term, Token};
use super::wording::Wording;

const CANDIDATES: usize = 48;

/// A set of the query's slots. Past 128 they share bits, which only blurs the ranking.
type Slots = u128;

/// The statements that, with their surroundings, have most of the claim. `hits` are the places of each phrase.
pub fn candidates(page: &Page, wording: &Wording, hits: &[Hits]) -> Vec<usize> {
    let masks = masks(page, wording);
    let bits = wording.slots.iter().zip(bits());
    let words = bits.filter(|(slot, _)| slot.token.kind != Kind::Glyph).fold(0, |mask, (_, bit)| mask | bit);
    let weight = |mask: Slots| mask.count_ones() + (mask & words).count_ones();
    let phrases_in = |statement: usize| {
        hits.iter().filter(|hits| !inside(hits, &page.statements[statement].bytes).is_empty()).count() as u32
    };
    let phrases: Vec<_> = (0..masks.len()).map(phrases_in).collect();
    let score = |statement: usize| {
        let own = masks[statement];
        let with_leads =
            page.headings(statement).chain(page.header(statement)).fold(own, |mask, lead| mask | masks[lead]);
        let with_previous = with_leads | masks[statement.saturating_sub(1)];
        let leads = [page.statements[statement].heading, page.header(statement)].into_iter().flatten();
        let phrase_score = 4 * phrases[statement] + 3 * leads.map(|lead| phrases[lead]).max().unwrap_or(0);
        let may_answer =
            wording.demand.is_some() && with_previous != 0 && page.tokens(statement).iter().any(Token::is_figure);
        let is_relevant = (own != 0 || phrases[statement] > 0 || may_answer) && (hits.is_empty() || phrase_score > 0);
        is_relevant.then(|| {
            weight(own) + 2 * weight(with_leads) + weight(with_previous) + phrase_score + u32::from(may_answer)
        })
    };
    let stating = (0..masks.len()).filter(|statement| page.is_stating(*statement));
    let mut ranked: Vec<_> = stating.filter_map(|statement| Some((Reverse(score(statement)?), statement))).collect();
    if ranked.len() > CANDIDATES {
        ranked.select_nth_unstable(CANDIDATES);
        ranked.truncate(CANDIDATES);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, statement)| statement).collect()
}

fn bits() -> impl Iterator<Item = Slots> {
    (0..Slots::BITS).cycle().map(|bit| 1 << bit)
}

/// For each statement, the slots of the query that it has.
fn masks(page: &Page, wording: &Wording) -> Vec<Slots> {
    let mut by_term: FxHashMap<Term, Slots> = FxHashMap::default();
    let mut times = Vec::new();
    for (slot, bit) in wording.slots.iter().zip(bits()) {
        *by_term.entry(slot.token.term).or_default() |= bit;
        if slot.token.year().is_some() || matches!(slot.token.kind, Kind::Date(_)) {
            times.push((slot.token, bit));
        }
    }
    let mask_of = |token: &Token| match token.kind {
        // The year of a date may be left to the page.
        Kind::Date(given) => times.iter().fold(0, |mask, (wanted, bit)| {
            let is_that_day =
                matches!(wanted.kind, Kind::Date(date) if (date.month, date.day) == (given.month, given.day));
            if is_that_day || wanted.is_stated_by(token) { mask | bit } else { mask }
        }),
        _ => by_term.get(&token.term).copied().unwrap_or(0),
    };
    (0..page.statements.len())
        .map(|statement| page.tokens(statement).iter().fold(0, |mask, token| mask | mask_of(token)))
        .collect()
}
