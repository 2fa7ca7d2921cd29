//! Gives each citation the sentence that it supports, and each quotation the citations it may belong to.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::cues::{self, patterns};
use super::layout::{Layout, covering, index_at};
use super::notes::Entry;
use super::quotes::length;
use super::sentences::{self, Sentence};
use super::{Candidates, Citation, Claim, Quote, Tie};
use crate::citations::figures::figures;

/// The most citations that one quotation is tried against at each distance.
const MOST_CANDIDATES: usize = 24;
/// How many sentences back a list's introduction is looked for.
const FARTHEST_INTRODUCTION: usize = 16;

patterns! {
    /// What is no statement of a figure: an item's number, a marker, a link's target.
    NO_FIGURE = r"^[\s>#*|]*[0-9]{1,3}(?:[.)、]\s|、|\s*\|)|\[\^?[0-9]+\]|\]\([^)]*\)";
}

struct Pairing<'a> {
    layout: &'a Layout,
    citations: &'a [Citation],
    sentences: &'a [Sentence],
    /// The citations in lists of sources.
    listed: Vec<usize>,
}

/// Fills in `supports` and `figures` of each citation, and `candidates` of each quotation.
pub fn pair(layout: &Layout, entries: &[Entry], citations: &mut [Citation], quotes: &mut [Quote]) {
    let sentences = sentences::split(layout, citations, quotes);
    let is_listed = |index: &usize| covering(&layout.source_lists, citations[*index].span.start).is_some();
    let listed = (0..citations.len()).filter(is_listed).take(MOST_CANDIDATES).collect();
    let pairing = Pairing { layout, citations, sentences: &sentences, listed };
    for quote in quotes.iter_mut() {
        // In a list of sources, words in quotation marks are more often a title than an excerpt.
        let entry = index_at(entries, quote.span.start, |entry| &entry.span).map(|index| &entries[index]);
        if entry.is_some() || covering(&layout.source_lists, quote.span.start).is_some() {
            quote.claim = quote.claim.min(Claim::Tentative);
        }
        let candidates = match entry {
            Some(entry) => vec![(Tie::Attached, pairing.group_at(entry.marker))],
            None => pairing.candidates(quote),
        };
        let candidates = candidates.into_iter().filter(|(_, citations)| !citations.is_empty());
        quote.candidates = candidates.map(|(tie, citations)| Candidates { tie, citations }).collect();
        if quote.claim == Claim::Woven {
            let is_attached = quote.candidates.first().is_some_and(|closest| closest.tie == Tie::Attached);
            quote.claim = if is_attached { Claim::Firm } else { Claim::Tentative };
        }
    }
    soften_bystanders(quotes);
    for (index, sentence) in sentences.iter().enumerate().filter(|(_, one)| !one.citations.is_empty()) {
        let supported = supported(&sentences, index);
        let words = NO_FIGURE.replace_all(&supported.own_words, " ");
        let mut stated: Vec<String> = figures(&words).take(32).collect();
        stated.dedup();
        for citation in &mut citations[sentence.citations.clone()] {
            citation.supports = supported.span.clone();
            if covering(&layout.source_lists, supported.span.start).is_none() {
                citation.figures = stated.clone();
            }
        }
    }
}

/// In `He said "…", but the notes say "…" (a.md:1)`, the citation is spoken for, and the first words may be anyone's.
fn soften_bystanders(quotes: &mut [Quote]) {
    let attached =
        quotes.iter().filter_map(|quote| quote.candidates.first()).filter(|closest| closest.tie == Tie::Attached);
    let taken: FxHashSet<usize> = attached.flat_map(|closest| closest.citations.iter().copied()).collect();
    for quote in quotes {
        let is_spoken_for = |closest: &Candidates| closest.citations.iter().all(|index| taken.contains(index));
        if quote.candidates.first().is_some_and(|closest| closest.tie != Tie::Attached && is_spoken_for(closest)) {
            quote.claim = quote.claim.min(Claim::Tentative);
        }
    }
}

/// The sentence that the citations of this one support: itself, unless it has little else.
fn supported(sentences: &[Sentence], index: usize) -> &Sentence {
    let sentence = &sentences[index];
    let neighbour = match (sentence.only_cites(), sentence.introduces()) {
        (true, true) => sentences.get(index + 1),
        (true, false) if sentence.signs() => index.checked_sub(1).map(|previous| &sentences[previous]),
        _ => None,
    };
    neighbour.filter(|neighbour| neighbour.citations.is_empty()).unwrap_or(sentence)
}

impl Pairing<'_> {
    fn candidates(&self, quote: &Quote) -> Vec<(Tie, Vec<usize>)> {
        let Some(index) = index_at(self.sentences, quote.span.start, |sentence| &sentence.span) else { return vec![] };
        let own = self.sentences[index].citations.clone();
        let next = self.citations.partition_point(|citation| citation.span.start < quote.span.start);
        let closest = own.start.max(next.saturating_sub(MOST_CANDIDATES / 2))..own.end.min(next + MOST_CANDIDATES / 2);
        // A citation in brackets closes the statement before it, and does not reach the quotation after it.
        let is_closed = next == own.end && closest.clone().all(|index| self.is_bracketed(index));
        let mut tiers = vec![
            (Tie::Attached, self.attached(quote, &own, next)),
            (if is_closed { Tie::Nearby } else { Tie::Sentence }, closest.collect()),
            (Tie::Attached, self.around(quote, index)),
        ];
        let mut nearby: Vec<usize> =
            tiers.extract_if(.., |(tie, _)| *tie == Tie::Nearby).flat_map(|tier| tier.1).collect();
        nearby.extend(self.nearby(index));
        tiers.push((Tie::Nearby, nearby));
        tiers
    }

    /// The citations of the same sentence that stand right after the quotation, or introduce it.
    fn attached(&self, quote: &Quote, own: &Range<usize>, next: usize) -> Vec<usize> {
        let mut attached = Vec::new();
        let gap = |from, to| self.layout.gap(from, to);
        if next < own.end
            && let Some(gap) = gap(quote.span.end, self.citations[next].span.start)
            && cues::ATTRIBUTES.is_match(gap.trim_start_matches(['"', '”', '」']))
            // In `a.md says "…", b.md says "…"` the second name opens a clause of its own.
            && !(gap.contains([',', '，']) && cues::SPEAKS.is_match(self.layout.after(self.citations[next].span.end)))
        {
            attached.extend((next..own.end).take_while(|&index| index == next || self.joins(index)));
        }
        if let Some(last) = next.checked_sub(1).filter(|last| own.contains(last)) {
            let end = self.citations[last].span.end;
            let introduces = gap(end, quote.span.start).is_some_and(|gap| {
                let is_bare = length(gap) == 0 && (!self.is_bracketed(last) || gap.contains([':', '：']));
                is_bare || (length(gap) <= 10 && cues::SPEAKS.is_match(gap) && !gap.contains(['"', '“']))
            });
            // The quotation may also be the text of a link.
            if introduces || end >= quote.span.end {
                let first = (own.start..=last).rev().find(|&index| index == own.start || !self.joins(index));
                attached.extend(first.unwrap_or(last)..=last);
            }
        }
        attached.truncate(MOST_CANDIDATES);
        attached
    }

    /// The citations of a line that signs the quotation, or of the sentence that introduces it.
    fn around(&self, quote: &Quote, index: usize) -> Vec<usize> {
        let after = self.sentences.get(index + 1).filter(|next| next.only_cites() && !next.introduces());
        let opens_line = !self.layout.before(quote.span.start).contains(char::is_alphabetic);
        let earlier = self.sentences[..index].iter().rev().take(if opens_line { FARTHEST_INTRODUCTION } else { 1 });
        let mut earlier = earlier.skip_while(|sentence| sentence.has_quote && sentence.citations.is_empty());
        let before = earlier.next().filter(|last| last.introduces() || (last.only_cites() && !last.signs()));
        let before = before.filter(|_| (opens_line || quote.is_reported) && !after.is_some_and(Sentence::signs));
        before.into_iter().chain(after).flat_map(|sentence| sentence.citations.clone().take(MOST_CANDIDATES)).collect()
    }

    /// The citations of the closest sentences on either side that have any, and of the lists of sources.
    fn nearby(&self, index: usize) -> Vec<usize> {
        let cites = |sentence: &&Sentence| !sentence.citations.is_empty();
        let before = self.sentences[..index].iter().rev().take(4).find(cites);
        let after = self.sentences[index + 1..].iter().take(3).find(cites);
        let close =
            before.into_iter().chain(after).flat_map(|sentence| sentence.citations.clone().take(MOST_CANDIDATES));
        close.chain(self.listed.iter().copied()).collect()
    }

    /// The citations that the marker at byte `at` stands for.
    fn group_at(&self, at: usize) -> Vec<usize> {
        let position = |at| self.citations.partition_point(|citation| citation.span.start < at);
        (position(at)..position(at + 1)).take(MOST_CANDIDATES).collect()
    }

    /// Whether a citation continues a list with the one before it.
    fn joins(&self, index: usize) -> bool {
        let (last, this) = (&self.citations[index - 1].span, &self.citations[index].span);
        last == this || self.layout.gap(last.end, this.start).is_some_and(|gap| cues::JOINS.is_match(gap))
    }

    fn is_bracketed(&self, index: usize) -> bool {
        let span = &self.citations[index].span;
        self.layout.is_marker(span)
            || self.layout.after(span.end).trim_start_matches('`').starts_with([')', '）', ']', '】'])
    }
}
