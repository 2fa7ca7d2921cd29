//! Has a language model read the passages that come closest to each claim.
//!
//! The model only chooses among slices of pages that we fetched, and must quote the one it chooses. None of its own
//! words reach a result, since a page may have dictated them.

mod answer;
mod prompt;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::Instant;

use super::judge::{Passage, Verdict};
use super::request::Claim;
use crate::web::{Access, Page, Web};
pub use prompt::ModelPrompt;

/// The most passages that are read for one claim at a time.
const PASSAGES_PER_CLAIM: usize = 5;
/// The most claims in one request.
pub(super) const CLAIMS_PER_REQUEST: usize = 8;

/// Gives a model's reply, or why there is none.
pub type AskModel = Arc<dyn Fn(ModelPrompt) -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

/// Asks the model that the settings name, if they name one.
pub(super) fn named_model(web: &Arc<Web>, access: &Access) -> Option<AskModel> {
    let (model, web, access) = (web.settings().review_model.clone()?, web.clone(), access.clone());
    Some(Arc::new(move |ModelPrompt { system, user }| {
        let (model, web, access) = (model.clone(), web.clone(), access.clone());
        Box::pin(async move {
            let deadline = Instant::now() + Duration::from_millis(web.settings().review_timeout_ms.into());
            web.complete(&model, &system, &user, &access, deadline).await.map_err(|error| error.message)
        })
    }))
}

/// A passage that may state a claim.
pub(super) struct Offer {
    /// The index of the page among its lane's sources.
    pub source: usize,
    pub page: Arc<Page>,
    pub passage: Passage,
}

/// A claim, and the passages to read for it.
pub(super) struct Case<'a> {
    claim: &'a Claim,
    /// In the order of their sources. There is at least one.
    offers: Vec<Offer>,
}

impl<'a> Case<'a> {
    /// Keeps the closest offers. With none, there is nothing to review.
    pub fn new(claim: &'a Claim, mut offers: Vec<Offer>) -> Option<Self> {
        offers.sort_by(|a, b| b.passage.closeness.total_cmp(&a.passage.closeness).then(a.source.cmp(&b.source)));
        offers.truncate(PASSAGES_PER_CLAIM);
        offers.sort_by_key(|offer| offer.source);
        (!offers.is_empty()).then_some(Self { claim, offers })
    }
}

/// For each case, a source and the verdict on it, or why the model gave none.
pub(super) async fn review(
    ask: &AskModel,
    cases: &[Case<'_>],
    limit: Duration,
) -> Vec<Result<(usize, Verdict), String>> {
    let reply = tokio::time::timeout(limit, ask(prompt::write(cases))).await;
    let reply = reply.unwrap_or_else(|_| Err(format!("no answer within {} ms (reviewTimeoutMs)", limit.as_millis())));
    let answers = reply.map(|reply| answer::find_all(&reply));
    let outcome = |(case, number): (&Case, usize)| {
        let answer = answers.as_ref()?.iter().rfind(|answer| answer.is_about(number));
        Ok(answer.ok_or("the reply had no verdict in the form asked for")?.verdict(&case.offers))
    };
    cases.iter().zip(1..).map(outcome).collect()
}
