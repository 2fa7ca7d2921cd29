//! Checks claims against pages that we fetched.
//!
//! A request is one to four lanes, each with its own claims and searches. Lanes run side by side and share
//! only their pages. A claim is covered by one excerpt of one page; a provider's text never counts. The judge
//! finds passages by their words, and where there is a model to ask, that model has the last word on them.

mod batch;
pub mod dates;
mod judge;
mod lane;
mod pages;
mod report;
mod request;
mod result;
mod review;
mod showing;

use std::time::Duration;

use futures_util::future::join_all;

pub use judge::OpenReason;
pub use request::{
    ClaimScope, ResearchClaimRequest, ResearchLaneRequest, ResearchRequest, ScopeKind, TemporalAnchor, ValueKind,
};
pub use result::*;
pub use review::{AskModel, ModelPrompt};

use crate::web::{Access, CREDENTIAL_MISSING, SEARCH_ABORTED};
use crate::{Call, Engine, Result};
use lane::{Means, Progress};
use pages::Pages;

/// The longest that the work stops short of `researchTimeoutMs`, so that the result beats the host's own timer.
const MAX_HEAD_START: Duration = Duration::from_secs(2);

/// Runs a request. A failure stays inside its lane, and at the deadline what was found is returned.
pub async fn research(
    engine: &Engine,
    request: ResearchRequest,
    access: &Access,
    ask_model: Option<&AskModel>,
    call: &Call,
) -> Result<ResearchResult> {
    let web = &*engine.web;
    let lanes = request.into_lanes()?;
    let mut progress: Vec<_> = lanes.iter().map(Progress::new).collect();
    let limit = Duration::from_millis(web.settings().research_timeout_ms.into());
    {
        let named_model = review::named_model(&engine.web, access);
        let ask_model = named_model.as_ref().or(ask_model);
        let means = Means { web, access, ask_model, call, pages: Pages::new(web, call) };
        let work = join_all(lanes.iter().zip(&mut progress).map(|(lane, progress)| progress.run(lane, &means)));
        call.cancel.run_until_cancelled(tokio::time::timeout(limit - MAX_HEAD_START.min(limit / 10), work)).await;
    }
    call.check().map_err(|error| SEARCH_ABORTED.error(error.message))?;
    // With no key and no seed, nothing was tried at all.
    if progress.iter().all(|progress| progress.sources.is_empty())
        && let Some(error) = progress[0].provider_error.as_ref().filter(|error| error.code == CREDENTIAL_MISSING)
    {
        return Err(error.clone());
    }

    let runs: Vec<_> = lanes.into_iter().zip(progress).collect();
    let result = report::report(web, &call.caller, &runs);
    let worded = |is_covered: bool| {
        let claims = result.lanes.iter().flat_map(|lane| &lane.claims);
        claims
            .filter(|claim| (claim.status == ClaimStatus::Covered) == is_covered)
            .map(|claim| claim.query.clone())
            .collect()
    };
    engine.receipts.record_resolved(&call.caller, worded(true));
    engine.receipts.record_unresolved(&call.caller, worded(false));
    Ok(result)
}
