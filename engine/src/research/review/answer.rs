//! Reads the reviewing model's reply, and holds it to the passages that it was shown.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::Offer;
use crate::research::judge::{Miss, OpenReason, Support, Verdict};
use crate::text::quote::{Folded, Quotation, Rules};

/// How much of a reply's end is read. Eight answers need a fiftieth of it.
const MAX_REPLY_BYTES: usize = 64 * 1024;

#[derive(Deserialize)]
pub(super) struct Answer {
    claim: Value,
    #[serde(default)]
    passage: Value,
    quote: Option<String>,
    verdict: String,
}

/// Every answer in a reply, whatever fences, brackets or remarks stand around them.
pub(super) fn find_all(reply: &str) -> Vec<Answer> {
    let mut rest = &reply[reply.ceil_char_boundary(reply.len().saturating_sub(MAX_REPLY_BYTES))..];
    let mut answers = Vec::new();
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Answer>();
        let answer = values.next().and_then(Result::ok);
        rest = &rest[start + if answer.is_some() { values.byte_offset() } else { 1 }..];
        answers.extend(answer);
    }
    answers
}

/// `2` or `"2"`.
fn number(value: &Value) -> Option<usize> {
    value.to_string().trim_matches('"').parse().ok()
}

impl Answer {
    pub fn is_about(&self, claim: usize) -> bool {
        number(&self.claim) == Some(claim)
    }

    /// A source, and the verdict on it. A claim is covered only by a passage that has the quoted words.
    pub fn verdict(&self, offers: &[Offer]) -> (usize, Verdict) {
        let chosen = number(&self.passage).and_then(|number| offers.get(number.checked_sub(1)?));
        let quoted = chosen.and_then(|offer| self.quoted_in(offer));
        let offer = chosen.unwrap_or(&offers[0]);
        let (reason, detail) = match self.verdict.trim().to_lowercase().as_str() {
            "stated" if quoted.is_some() => {
                return (offer.source, Ok(Support { excerpt: offer.passage.bytes(), unmatched: Vec::new() }));
            }
            "stated" => (OpenReason::NotStated, "The reviewing model quoted words that the passage does not have."),
            "contradicted" => (OpenReason::Contradicted, "The nearest passage negates it, or says the opposite."),
            "other_figure" => (OpenReason::OtherFigure, "The nearest passage gives another number, unit or date."),
            "other_subject" => (OpenReason::OtherSubject, "The nearest passage says it of something else."),
            "no_value" => (OpenReason::NoValue, "The nearest passage names it, but gives no value."),
            _ => (OpenReason::NotStated, "None of the nearest passages states it."),
        };
        let nearest = quoted.map(|bytes| offer.passage.statements_around(bytes));
        (offer.source, Err(Miss { nearest, ..reason.because(detail) }))
    }

    /// The bytes of the page that the quotation spans.
    fn quoted_in(&self, offer: &Offer) -> Option<Range<usize>> {
        let bytes = offer.passage.bytes();
        let text = Folded::new(&offer.page.document.text[bytes.clone()], Rules::Quotation);
        let parts = Quotation::new(self.quote.as_deref()?).find_all(&text).next()?;
        Some(bytes.start + parts.first()?.start..bytes.start + parts.last()?.end)
    }
}
