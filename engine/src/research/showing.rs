//! Decides what fits the text for the model, and records a receipt for exactly that.

use std::ops::Range;

use super::result::{ResearchLane, ResearchSource};
use crate::Caller;
use crate::web::{Lead, Link, Page, Web};

/// The bytes that a tool's text may have, less its fixed wording.
const ROOM: usize = 46_000;
/// The bytes of the labels around one claim, passage or lead.
const LABELS: usize = 280;
/// The most bytes of a claim's query that the text repeats.
const QUERY_BYTES: usize = 400;

pub(super) struct Showing<'a> {
    web: &'a Web,
    caller: &'a Caller,
    room: usize,
    passages: Vec<(&'a Link, &'a Page, Vec<Range<usize>>)>,
}

impl<'a> Showing<'a> {
    /// The status of every lane and claim is always shown.
    pub fn new(web: &'a Web, caller: &'a Caller, lanes: &[ResearchLane]) -> Self {
        let obstacles =
            lanes.iter().flat_map(|lane| lane.obstacles.iter().flatten().chain(&lane.review_error)).map(String::len);
        let claims = lanes
            .iter()
            .flat_map(|lane| &lane.claims)
            .map(|claim| claim.query.len().min(QUERY_BYTES) + claim.detail.as_ref().map_or(0, String::len) + LABELS);
        Self { web, caller, room: ROOM.saturating_sub(obstacles.chain(claims).sum()), passages: Vec::new() }
    }

    /// Takes a passage of a page that was asked for as `requested`, and says whether it is shown.
    pub fn passage(&mut self, requested: &'a Link, page: &'a Page, bytes: Range<usize>) -> bool {
        let known = self.passages.iter().position(|(link, other, _)| *link == requested && other.sha256 == page.sha256);
        if known.is_some_and(|index| self.passages[index].2.contains(&bytes)) {
            return true;
        }
        let fits = self.spend([&page.document.text[bytes.clone()], page.link.shown()]);
        match known {
            _ if !fits => {}
            Some(index) => self.passages[index].2.push(bytes),
            None => self.passages.push((requested, page, vec![bytes])),
        }
        fits
    }

    /// Takes a lead, as the result describes it, and says whether it is shown.
    pub fn lead(&mut self, lead: &Lead, described: &ResearchSource) -> bool {
        let (title, snippet) = (described.title.as_deref(), described.snippet.as_deref());
        let fits = self.spend([&described.url, title.unwrap_or_default(), snippet.unwrap_or_default()]);
        if fits {
            self.web.record_lead(self.caller, lead, snippet);
        }
        fits
    }

    pub fn record(self) {
        for (requested, page, ranges) in self.passages {
            self.web.record_excerpts(self.caller, requested, page, &ranges);
        }
    }

    /// Texts are shown JSON-quoted.
    fn spend<const N: usize>(&mut self, texts: [&str; N]) -> bool {
        let quoted = |text: &str| serde_json::Value::from(text).to_string().len();
        let left = self.room.checked_sub(texts.into_iter().map(quoted).sum::<usize>() + LABELS);
        self.room = left.unwrap_or(self.room);
        left.is_some()
    }
}
