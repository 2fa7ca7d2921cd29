//! Runs one lane: its seed pages, then its search, then a second search for what is still open.

use std::cmp::Reverse;
use std::sync::Arc;

use super::judge::Verdict;
use super::pages::Pages;
use super::request::Lane;
use super::review::AskModel;
use crate::web::{Access, Lead, Link, Page, Web, one_line};
use crate::{Call, Error, Result};

/// How many results of one search are read, all at once.
const READS_PER_SEARCH: usize = 8;
/// The longest second search that is made up of the open claims, in UTF-16 code units.
const MAX_GAP_QUERY: usize = 120;

/// A page that the lane was given or found.
pub(super) struct Source {
    pub lead: Lead,
    /// The search that found it, from 0. `None` for a seed.
    pub round: Option<u8>,
    /// `None` until it has been read.
    pub outcome: Option<Result<Arc<Page>>>,
}

/// What one source says of a claim.
#[derive(Clone)]
pub(super) struct Finding {
    pub source: usize,
    pub verdict: Verdict,
    /// Whether the verdict is a model's, and not that of the claim's words alone.
    pub reviewed: bool,
}

/// All that a lane has done. It is whole at every await, so a deadline loses nothing.
pub(super) struct Progress {
    /// Seeds first, then each search's results in the provider's order.
    pub sources: Vec<Source>,
    /// The best so far for each claim.
    pub findings: Vec<Option<Finding>>,
    /// The second search, if it was made.
    pub gap_query: Option<String>,
    pub provider_error: Option<Error>,
    /// Why a review failed. The lane then asks for no more.
    pub review_error: Option<String>,
    /// Whether a provider had more results than it listed.
    pub truncated: bool,
    pub filtered_out: u32,
    /// Whether it ran to its end before the deadline.
    pub finished: bool,
}

/// What the lanes of one call share.
pub(super) struct Means<'a> {
    pub web: &'a Web,
    pub access: &'a Access,
    pub ask_model: Option<&'a AskModel>,
    pub call: &'a Call,
    pub pages: Pages<'a>,
}

impl Progress {
    pub fn new(lane: &Lane) -> Self {
        let seed = |link: &Link| Source {
            lead: Lead { link: link.clone(), title: None, snippet: None, published_at: None },
            round: None,
            outcome: None,
        };
        Self {
            sources: lane.seeds.iter().map(seed).collect(),
            findings: vec![None; lane.claims.len()],
            gap_query: None,
            provider_error: None,
            review_error: None,
            truncated: false,
            filtered_out: 0,
            finished: false,
        }
    }

    /// The indices of the claims that are not covered.
    pub fn open(&self) -> Vec<usize> {
        (0..self.findings.len()).filter(|claim| self.covering(*claim).is_none()).collect()
    }

    /// The source that covers a claim.
    pub fn covering(&self, claim: usize) -> Option<usize> {
        self.findings[claim].as_ref().filter(|finding| finding.verdict.is_ok()).map(|finding| finding.source)
    }

    /// Keeps the better finding: a cover, or else the most telling reason; and of equals, the earlier source's.
    pub fn improve(&mut self, claim: usize, finding: Finding) {
        let worth = |Finding { source, verdict, reviewed }: &Finding| {
            (verdict.is_ok(), *reviewed, verdict.as_ref().err().map(|miss| miss.reason), Reverse(*source))
        };
        if self.findings[claim].as_ref().is_none_or(|known| worth(known) <= worth(&finding)) {
            self.findings[claim] = Some(finding);
        }
    }

    /// The model to ask, unless there is none or it has failed this lane.
    pub fn reviewer<'a>(&self, means: &Means<'a>) -> Option<&'a AskModel> {
        means.ask_model.filter(|_| self.review_error.is_none())
    }

    pub async fn run<'a>(&mut self, lane: &'a Lane, means: &Means<'a>) {
        for seed in 0..lane.seeds.len() {
            self.read(lane, seed..seed + 1, means).await;
        }
        if !self.open().is_empty() {
            self.search(lane, &lane.query, 0, means).await;
        }
        if !self.open().is_empty() && self.provider_error.is_none() {
            self.gap_query = lane.gap_query.clone().or_else(|| self.open_claims_as_query(lane));
            if let Some(query) = self.gap_query.clone() {
                self.search(lane, &query, 1, means).await;
            }
        }
        self.finished = true;
    }

    fn open_claims_as_query(&self, lane: &Lane) -> Option<String> {
        let open: Vec<_> = self.open().into_iter().map(|claim| lane.claims[claim].query.as_str()).collect();
        let query = one_line(&open.join(" "), MAX_GAP_QUERY)?;
        Some(query.trim_end_matches('…').to_owned()).filter(|query| *query != lane.query)
    }

    async fn search<'a>(&mut self, lane: &'a Lane, query: &str, round: u8, means: &Means<'a>) {
        let found = match means.web.search(query, lane.allowlist.as_ref(), means.access, means.call).await {
            Ok(found) => found,
            Err(error) => return self.provider_error = Some(error),
        };
        self.truncated |= found.truncated;
        self.filtered_out += found.filtered_out;
        let first = self.sources.len();
        for lead in found.leads {
            if self.sources.iter().all(|known| known.lead.link.secured() != lead.link.secured()) {
                self.sources.push(Source { lead, round: Some(round), outcome: None });
            }
        }
        self.read(lane, first..self.sources.len().min(first + READS_PER_SEARCH), means).await;
    }
}
