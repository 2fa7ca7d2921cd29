//! Runs one lane: its seed pages, then its search, then a second search for what is still open.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, timeout_at};

use super::judge::{Miss, Support, Verdict, judge};
use super::pages::Pages;
use super::request::{Claim, Lane};
use crate::web::{Access, FETCH_CONTENT_ERROR, Lead, Link, Page, Web, off_thread, one_line};
use crate::{Call, Error, Result};

/// How many results of one search are read, all at once.
const READS_PER_SEARCH: usize = 8;
/// Once every claim is covered, how long a better-ranked page is still waited for.
const PATIENCE: Duration = Duration::from_millis(500);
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

/// The best that has been found for a claim, with the index of its source.
#[derive(Default)]
pub(super) enum Finding {
    #[default]
    Nothing,
    Missed(usize, Miss),
    Covered(usize, Support),
}

/// All that a lane has done. It is whole at every await, so a deadline loses nothing.
pub(super) struct Progress {
    /// Seeds first, then each search's results in the provider's order.
    pub sources: Vec<Source>,
    /// For each claim.
    pub findings: Vec<Finding>,
    /// The second search, if it was made.
    pub gap_query: Option<String>,
    pub provider_error: Option<Error>,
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
            findings: lane.claims.iter().map(|_| Finding::Nothing).collect(),
            gap_query: None,
            provider_error: None,
            truncated: false,
            filtered_out: 0,
            finished: false,
        }
    }

    /// The indices of the claims that are not covered.
    pub fn open(&self) -> Vec<usize> {
        (0..self.findings.len()).filter(|claim| !matches!(self.findings[*claim], Finding::Covered(..))).collect()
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

    /// Reads sources at once. Of those that cover a claim, the earliest in the list wins.
    async fn read<'a>(&mut self, lane: &'a Lane, sources: std::ops::Range<usize>, means: &Means<'a>) {
        let open = self.open();
        if open.is_empty() {
            return;
        }
        let claims: Arc<[Claim]> = open.iter().map(|claim| lane.claims[*claim].clone()).collect();
        let mut reads: FuturesUnordered<_> = sources
            .clone()
            .map(|source| {
                let (link, claims) = (self.sources[source].lead.link.clone(), claims.clone());
                async move { (source, examine(&link, lane, claims, means).await) }
            })
            .collect();
        let mut give_up = None;
        while let Some((source, outcome)) = match give_up {
            Some(time) => timeout_at(time, reads.next()).await.unwrap_or(None),
            None => reads.next().await,
        } {
            self.sources[source].outcome = Some(outcome.map(|(page, verdicts)| {
                open.iter().zip(verdicts).for_each(|(claim, verdict)| self.findings[*claim].improve(source, verdict));
                page
            }));
            let covering = self
                .findings
                .iter()
                .map(|finding| if let Finding::Covered(source, _) = finding { Some(*source) } else { None });
            if let Some(covering) = covering.collect::<Option<Vec<_>>>() {
                if (sources.start..covering.into_iter().max().unwrap_or(0))
                    .all(|earlier| self.sources[earlier].outcome.is_some())
                {
                    break;
                }
                give_up.get_or_insert_with(|| Instant::now() + PATIENCE);
            }
        }
    }
}

impl Finding {
    fn improve(&mut self, source: usize, verdict: Verdict) {
        let worth = |source: usize, miss: &Miss| (miss.reason, std::cmp::Reverse(source));
        *self = match (&*self, verdict) {
            (Finding::Covered(earlier, _), Ok(_)) if *earlier < source => return,
            (_, Ok(support)) => Finding::Covered(source, support),
            (Finding::Covered(..), Err(_)) => return,
            (Finding::Missed(other, known), Err(miss)) if worth(*other, known) > worth(source, &miss) => return,
            (_, Err(miss)) => Finding::Missed(source, miss),
        };
    }
}

async fn examine<'a>(
    link: &Link,
    lane: &'a Lane,
    claims: Arc<[Claim]>,
    means: &Means<'a>,
) -> Result<(Arc<Page>, Vec<Verdict>)> {
    let page = means.pages.get(link, lane.allowlist.as_ref()).await?;
    if page.document.text.is_empty() {
        return Err(
            FETCH_CONTENT_ERROR.error(format!("{link} shows no text. It may be drawn by scripts, which are not run."))
        );
    }
    let call = Call { cancel: means.call.cancel.child_token(), ..Call::default() };
    let _stop_when_dropped = call.cancel.clone().drop_guard();
    off_thread(move || judge(&page.document, page.link.shown(), claims.iter(), &call).map(|verdicts| (page, verdicts)))
        .await
}
