//! Reads several of a lane's sources at once, and settles what they say of its open claims.

use std::future::pending;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{Instant, timeout_at};

use super::judge::{Assessment, judge};
use super::lane::{Finding, Means, Progress};
use super::request::{Claim, Lane};
use super::review::{CLAIMS_PER_REQUEST, Case, Offer, review};
use crate::web::{FETCH_CONTENT_ERROR, Link, Page, off_thread};
use crate::{Call, Result};

/// Once every claim is covered, how long a better-ranked page is still waited for.
const PATIENCE: Duration = Duration::from_millis(500);
/// Once there is a passage to review, how long slower pages may hold that up.
const REVIEW_PATIENCE: Duration = Duration::from_secs(3);

/// A source, and for each claim that was open when it was asked for, what its words say.
type Arrival = (usize, Result<(Arc<Page>, Vec<(usize, Assessment)>)>);

impl Progress {
    /// Of the sources that cover a claim, the earliest in the list wins.
    pub async fn read<'a>(&mut self, lane: &'a Lane, sources: Range<usize>, means: &Means<'a>) {
        let claims: Arc<[_]> = self.open().into_iter().map(|claim| (claim, lane.claims[claim].clone())).collect();
        if claims.is_empty() {
            return;
        }
        let (sender, mut arrivals) = unbounded_channel();
        let reads = join_all(sources.clone().map(|source| {
            let (link, claims, sender) = (self.sources[source].lead.link.clone(), claims.clone(), &sender);
            async move { sender.send((source, examine(&link, lane, claims, means).await)) }
        }));
        let settling = async {
            while !self.open().is_empty() && !self.has_read(sources.clone()) {
                let before = self.findings.clone();
                let offers = self.gather(sources.clone(), &mut arrivals, means).await;
                self.review(lane, offers, before, means).await;
            }
        };
        // Slow pages go on loading during a review, in case it leaves a claim open.
        let loading = async {
            reads.await;
            pending().await
        };
        tokio::select! {
            () = settling => {}
            () = loading => {}
        }
    }

    fn has_read(&self, sources: Range<usize>) -> bool {
        self.sources[sources].iter().all(|source| source.outcome.is_some())
    }

    /// Judges pages by their words as they arrive, until more are not worth the wait. Gives each claim's offers.
    async fn gather(
        &mut self,
        sources: Range<usize>,
        arrivals: &mut UnboundedReceiver<Arrival>,
        means: &Means<'_>,
    ) -> Vec<Vec<Offer>> {
        let open = self.open();
        let mut offers: Vec<Vec<Offer>> = self.findings.iter().map(|_| Vec::new()).collect();
        let mut give_up: Option<Instant> = None;
        while let Some((source, outcome)) = match give_up {
            Some(time) => timeout_at(time, arrivals.recv()).await.unwrap_or(None),
            None => arrivals.recv().await,
        } {
            self.sources[source].outcome = Some(outcome.map(|(page, assessments)| {
                let wanted = assessments.into_iter().filter(|(claim, _)| open.contains(claim));
                for (claim, Assessment { verdict, shortlist }) in wanted {
                    self.improve(claim, Finding { source, verdict, reviewed: false });
                    offers[claim].extend(shortlist.into_iter().map(|passage| Offer {
                        source,
                        page: page.clone(),
                        passage,
                    }));
                }
                page
            }));
            let covering: Option<Vec<_>> = open.iter().map(|claim| self.covering(*claim)).collect();
            let last_needed = covering.and_then(|covering| covering.into_iter().max());
            if self.has_read(sources.start..last_needed.unwrap_or(sources.end)) && arrivals.is_empty() {
                break;
            }
            let can_review = self.reviewer(means).is_some() && offers.iter().any(|offers| !offers.is_empty());
            let patience = last_needed.map(|_| PATIENCE).or(can_review.then_some(REVIEW_PATIENCE));
            give_up = give_up.into_iter().chain(patience.map(|patience| Instant::now() + patience)).min();
        }
        offers
    }

    /// Puts the model's verdicts in place of all that the words have said since `before`.
    async fn review(&mut self, lane: &Lane, offers: Vec<Vec<Offer>>, before: Vec<Option<Finding>>, means: &Means<'_>) {
        let Some(ask) = self.reviewer(means) else { return };
        let case = |(claim, offers)| Some((claim, Case::new(&lane.claims[claim], offers)?));
        let (claims, cases): (Vec<usize>, Vec<_>) = offers.into_iter().enumerate().filter_map(case).unzip();
        let limit = Duration::from_millis(means.web.settings().review_timeout_ms.into());
        let outcomes = join_all(cases.chunks(CLAIMS_PER_REQUEST).map(|cases| review(ask, cases, limit))).await;
        for (claim, outcome) in claims.into_iter().zip(outcomes.into_iter().flatten()) {
            match outcome {
                Ok((source, verdict)) => {
                    self.findings[claim] = before[claim].clone();
                    self.improve(claim, Finding { source, verdict, reviewed: true });
                }
                Err(reason) => self.review_error = Some(reason),
            }
        }
    }
}

async fn examine<'a>(
    link: &Link,
    lane: &'a Lane,
    claims: Arc<[(usize, Claim)]>,
    means: &Means<'a>,
) -> Result<(Arc<Page>, Vec<(usize, Assessment)>)> {
    let page = means.pages.get(link, lane.allowlist.as_ref()).await?;
    if page.document.text.is_empty() {
        return Err(
            FETCH_CONTENT_ERROR.error(format!("{link} shows no text. It may be drawn by scripts, which are not run."))
        );
    }
    let call = Call { cancel: means.call.cancel.child_token(), ..Call::default() };
    let _stop_when_dropped = call.cancel.clone().drop_guard();
    off_thread(move || {
        let assessments = judge(&page.document, page.link.shown(), claims.iter().map(|(_, claim)| claim), &call)?;
        Ok((page, claims.iter().map(|(index, _)| *index).zip(assessments).collect()))
    })
    .await
}
