//! The host's own search provider, which the engine reaches through a callback.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{Listing, PROVIDER_ERROR, Question, WebSource, one_line, with_sites};
use crate::Result;
use crate::web::Web;
use crate::wire::{apply, wire};

/// What the host's provider is asked.
#[apply(wire)]
pub struct HostQuery {
    /// The query, with `site:` operators for the allowlist.
    pub query: String,
    /// The most sources wanted.
    pub max_results: u32,
}

/// What came of asking it.
#[apply(wire)]
#[serde(tag = "outcome")]
pub enum HostReply {
    /// It searched.
    Found {
        /// Its results, unsanitised.
        sources: Vec<WebSource>,
        /// Whether it had more.
        truncated: bool,
    },
    /// The host has no provider that is ready.
    Unavailable {
        /// The host's words.
        reason: String,
    },
    /// The provider failed.
    Failed {
        /// The host's words.
        reason: String,
    },
}

/// Asks the host's provider.
pub type HostSearch = Arc<dyn Fn(HostQuery) -> BoxFuture<'static, HostReply> + Send + Sync>;

impl Web {
    pub(super) async fn ask_host(&self, host: &HostSearch, question: &Question<'_>) -> Result<Listing> {
        // The host has no domain filter, so ask for enough to survive ours.
        let max_results = self.settings.max_results.saturating_mul(2).max(20);
        let quoted = |reason: String| format!("{:?}", one_line(&reason, 400).unwrap_or_default());
        match host(HostQuery { query: with_sites(question.query, question.domains), max_results }).await {
            HostReply::Found { sources, truncated } => Ok(Listing { sources, truncated, warnings: Vec::new() }),
            HostReply::Unavailable { reason } => {
                Err(self
                    .nothing_to_search_with(&format!("DSH has no search provider that is ready ({})", quoted(reason))))
            }
            HostReply::Failed { reason } => {
                Err(PROVIDER_ERROR.error(format!("DSH's search provider failed: {}.", quoted(reason))))
            }
        }
    }
}
