//! Decides whether a page states a claim, with no model, and lists the passages that a model should read.
//!
//! The page is cut into statements: sentences, headings and table rows. A claim is covered when one statement,
//! with what it inherits from its headings, its table header and the sentences before it, holds the claim's
//! names, figures and nearly all its words, and nothing in it conflicts with them. Every doubt leaves it open.

mod align;
mod candidates;
mod comparison;
mod conflicts;
mod cvss;
mod dateline;
mod events;
mod excerpt;
mod inheritance;
mod lexer;
mod lexicon;
mod lines;
mod numbers;
mod page;
mod prose;
mod reading;
mod rivals;
mod shortlist;
#[cfg(test)]
mod tests;
mod token;
mod wording;

use std::cell::LazyCell;
use std::ops::Range;

use super::request::{Claim, ScopeKind, ValueKind};
use crate::extract::Document;
use crate::text::quote::{Folded, Rules};
use crate::wire::{apply, wire};
use crate::{Call, Result};
use excerpt::Excerpt;
use page::Page;
pub use shortlist::Passage;
use shortlist::shortlist;
use wording::Wording;

/// Why a claim stayed open. A later reason tells more than an earlier one.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OpenReason {
    /// No page was read.
    NotRead,
    /// The page lacks a phrase of the scope, or is of another month.
    OutOfScope,
    /// The page lacks a required phrase.
    PhraseMissing,
    /// No single passage holds the claim's words.
    NotStated,
    /// The passage is about something else.
    OtherSubject,
    /// The passage names the thing asked for, but gives no value.
    NoValue,
    /// The passage has another number, unit or date.
    OtherFigure,
    /// The passage negates the claim, or says the opposite.
    Contradicted,
}

/// A passage that covers a claim.
#[derive(Debug, Clone)]
pub struct Support {
    /// Bytes of the document's text.
    pub excerpt: Range<usize>,
    /// Words of the claim that the page does not have at this place.
    pub unmatched: Vec<String>,
}

/// Why a page does not cover a claim.
#[derive(Debug, Clone)]
pub struct Miss {
    pub reason: OpenReason,
    /// One sentence. It quotes the claim, never the page.
    pub detail: String,
    /// The bytes of the passage that `detail` speaks of.
    pub nearest: Option<Range<usize>>,
}

/// The bytes at which a page says one phrase, in order.
type Hits = Vec<Range<usize>>;

pub type Verdict = Result<Support, Miss>;

/// What the words of one page say of one claim.
#[derive(Debug)]
pub struct Assessment {
    pub verdict: Verdict,
    /// The passages that may state the claim. Calendar rows and CVSS values have none: rules settle those.
    pub shortlist: Vec<Passage>,
}

impl From<Verdict> for Assessment {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, shortlist: Vec::new() }
    }
}

impl OpenReason {
    pub(super) fn because(self, detail: impl Into<String>) -> Miss {
        Miss { reason: self, detail: detail.into(), nearest: None }
    }
}

/// One assessment for each claim on the document, which was fetched from `url`. Takes time linear in its length.
pub fn judge<'a>(
    document: &Document,
    url: &str,
    claims: impl IntoIterator<Item = &'a Claim>,
    call: &Call,
) -> Result<Vec<Assessment>> {
    let page = Page::new(document, url, call)?;
    let folded = LazyCell::new(|| Folded::new(&document.text, Rules::Phrase));
    let find = |phrase: &String| page.find(&folded, phrase);
    let assessed = |claim| assess(&page, claim, &find).unwrap_or_else(|miss| Err(miss).into());
    claims.into_iter().map(|claim| call.check().map(|()| assessed(claim))).collect()
}

/// Fails if the page is out of the claim's scope, or lacks one of its phrases.
fn assess(page: &Page, claim: &Claim, find: &impl Fn(&String) -> Hits) -> Result<Assessment, Miss> {
    let places = |phrases: &[String], reason: OpenReason| -> Result<Vec<Hits>, Miss> {
        let found: Vec<_> = phrases.iter().map(find).collect();
        match found.iter().position(Vec::is_empty) {
            Some(absent) => Err(reason.because(format!("The page does not say {:?}.", phrases[absent]))),
            None => Ok(found),
        }
    };
    let scope = &claim.scope;
    let markers = places(&scope.must_include, OpenReason::OutOfScope)?;
    if let (ScopeKind::Document, Some(anchor)) = (scope.kind, claim.anchor)
        && !page.dateline.dates.iter().any(|date| (date.year, date.month) == (anchor.year, anchor.month))
    {
        return Err(OpenReason::OutOfScope.because("Neither the page's address nor its head gives the anchor's month."));
    }
    let phrases = places(&claim.phrases, OpenReason::PhraseMissing)?;
    let wording = Wording::new(claim, page);
    Ok(match (claim.value_kind, scope.kind, claim.anchor) {
        (ValueKind::GenericText, ScopeKind::EventRow, Some(anchor)) => {
            events::find(page, &wording, anchor, &markers, &phrases).into()
        }
        (ValueKind::GenericText, ..) => {
            let compared = prose::compare(page, &wording, &phrases);
            let verdict =
                prose::decide(&compared, &phrases).or_else(|miss| sentence_by_sentence(page, claim).ok_or(miss));
            Assessment { shortlist: shortlist(page, &compared, &phrases, verdict.as_ref().ok()), verdict }
        }
        _ => cvss::find(page.text, claim, &phrases).into(),
    })
}

/// A claim of a few sentences is covered if each is, one close to the next.
fn sentence_by_sentence(page: &Page, claim: &Claim) -> Option<Support> {
    const MOST_SENTENCES: usize = 6;
    const GAP_BYTES: usize = 100;
    let sentences: Vec<_> = lines::statements(&claim.query, 0..claim.query.len(), true).collect();
    (claim.phrases.is_empty() && (2..=MOST_SENTENCES).contains(&sentences.len())).then_some(())?;
    let mut supports = sentences.into_iter().map(|bytes| {
        let sentence = Claim { query: claim.query[bytes].to_owned(), ..claim.clone() };
        prose::decide(&prose::compare(page, &Wording::new(&sentence, page), &[]), &[]).ok()
    });
    let Support { excerpt, mut unmatched } = supports.next()??;
    let mut excerpt = Excerpt::new(page.text, excerpt);
    for support in supports {
        let next = support?;
        excerpt.take_within(&next.excerpt, next.excerpt.len() + GAP_BYTES).then_some(())?;
        unmatched.extend(next.unmatched);
    }
    Some(Support { excerpt: excerpt.bytes, unmatched })
}
