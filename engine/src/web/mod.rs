//! Search providers and the page fetcher.
//!
//! A URL from anywhere becomes a [`Link`], which has one form to fetch and another to show. Every request
//! for one passes the guard, at each hop, and no argument of a call can loosen that.

mod allowlist;
mod clip;
mod fetch;
mod guard;
mod link;
mod page;
mod proxy;
mod search;
mod settings;
#[cfg(test)]
mod tests;
mod transport;
mod verified;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use allowlist::Allowlist;
pub use clip::{ClipResult, clip};
pub(crate) use fetch::{Download, Purpose};
pub use fetch::{FETCH_ABORTED, FETCH_CONTENT_ERROR, FETCH_TIMEOUT, FETCH_URL_ERROR};
pub use link::Link;
pub use page::{Page, PageEvidence};
pub use search::{
    Access, CREDENTIAL_MISSING, FilteredSources, Found, HostQuery, HostReply, HostSearch, Lead, PROVIDER_ERROR,
    SEARCH_ABORTED, SearchBackend, SearchSetup, WebSource, filter_sources, one_line,
};
pub use settings::{NetworkEnvironment, WebSettings};
pub use transport::FetchRoute;
pub(crate) use transport::off_thread;
pub use verified::{VerifiedSearchRequest, VerifiedSearchResult};

use crate::citations::Receipts;
use crate::extract::Reader;
use transport::Transport;

/// Search providers and the page fetcher.
pub struct Web {
    reader: Arc<Reader>,
    receipts: Arc<Receipts>,
    settings: WebSettings,
    transport: Transport,
    /// Set once DeepSeek's origin has answered that it has no Search API.
    search_api_absent: AtomicBool,
}

impl Web {
    /// Opens nothing until first use.
    pub fn new(reader: Arc<Reader>, receipts: Arc<Receipts>, settings: WebSettings) -> Self {
        let transport = Transport::new(&settings);
        Self { reader, receipts, settings, transport, search_api_absent: AtomicBool::new(false) }
    }

    /// The settings in force.
    pub fn settings(&self) -> &WebSettings {
        &self.settings
    }

    /// Closes the connections that are kept for reuse.
    pub fn close(&self) {
        self.transport.close();
    }
}
