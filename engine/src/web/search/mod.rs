//! One search, over whichever back end the user has.

mod completion;
mod endpoint;
mod host;
mod messages;
mod search_api;
mod sources;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use url::Url;

pub use host::{HostQuery, HostReply, HostSearch};
pub use sources::{FilteredSources, Lead, WebSource, filter_sources, one_line};

use super::proxy::{proxy_for, without_credentials};
use super::{Allowlist, Web};
use crate::wire::{apply, wire};
use crate::{Call, Code, Error, Result};
use endpoint::Endpoint;

/// There is no key and no other provider.
pub const CREDENTIAL_MISSING: Code = Code::new("VERIFIED_SEARCH_CREDENTIAL_MISSING");
/// The provider could not be reached, refused, ran out of time, or gave an unusable reply.
pub const PROVIDER_ERROR: Code = Code::new("VERIFIED_SEARCH_PROVIDER_ERROR");
/// The call was cancelled during a search.
pub const SEARCH_ABORTED: Code = Code::new("VERIFIED_SEARCH_ABORTED");
const INVALID_QUERY: Code = Code::new("VERIFIED_SEARCH_INVALID_QUERY");
const INVALID_CONFIG: Code = Code::new("VERIFIED_SEARCH_INVALID_CONFIG");

/// In UTF-16 code units.
const MAX_QUERY: usize = 4096;

/// Who searches.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum SearchBackend {
    /// DeepSeek's Search API.
    Deepseek,
    /// A model with the `web_search` server tool, on a Messages endpoint.
    Messages,
    /// The provider that the host is set up with.
    Host,
}

/// The means of searching that one call brings along.
#[derive(Clone, Default)]
pub struct Access {
    /// The key, as it was when the call began.
    pub api_key: Option<String>,
    /// The host's own provider.
    pub host: Option<HostSearch>,
}

impl Access {
    fn key(&self) -> Option<&str> {
        self.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }
}

/// What one search found.
#[derive(Debug, Clone)]
pub struct Found {
    /// Sanitised, merged, on the allowlist, and at most `maxResults`, in the provider's order.
    pub leads: Vec<Lead>,
    /// Whether there were more.
    pub truncated: bool,
    /// How many were off the allowlist or had an unusable URL.
    pub filtered_out: u32,
    /// Who searched.
    pub backend: SearchBackend,
    /// Failures of the provider that still left results.
    pub warnings: Vec<String>,
}

/// How a search would go now.
#[apply(wire)]
pub struct SearchSetup {
    /// The back end that would be used; absent when there is none.
    pub backend: Option<SearchBackend>,
    /// Where the query and the key would be sent.
    pub endpoint: Option<String>,
    /// The proxy for HTTPS, without its user name and password.
    pub proxy: Option<String>,
    /// What stops searching or fetching, each with its code and what to set.
    pub problems: Vec<String>,
}

/// A back end's reply, not yet sanitised.
#[derive(Default)]
struct Listing {
    sources: Vec<WebSource>,
    truncated: bool,
    warnings: Vec<String>,
}

/// What every back end is asked.
struct Question<'a> {
    query: &'a str,
    /// Empty when the search is unrestricted.
    domains: &'a [String],
    deadline: Instant,
}

enum Plan<'a> {
    SearchApi { key: &'a str },
    Messages { key: &'a str },
    Host(&'a HostSearch),
}

impl Web {
    /// Searches within `searchTimeoutMs`. The allowlist goes upstream, and is enforced here whatever came back.
    pub async fn search(
        &self,
        query: &str,
        allowlist: Option<&Allowlist>,
        access: &Access,
        call: &Call,
    ) -> Result<Found> {
        let query = query.trim();
        if query.is_empty() || query.encode_utf16().nth(MAX_QUERY).is_some() {
            return Err(INVALID_QUERY.error(format!("query must have 1 to {MAX_QUERY} characters.")));
        }
        let plan = self.plan(access)?;
        self.warm_reader();
        let limit_ms = self.settings.search_timeout_ms;
        let deadline = Instant::now() + Duration::from_millis(limit_ms.into());
        let question = Question { query, domains: allowlist.map_or(&[], Allowlist::domains), deadline };
        let work = async { tokio::join!(self.ask(plan, &question), self.transport.prepare()).0 };
        let (backend, listing) = call
            .cancel
            .run_until_cancelled(timeout_at(deadline, work))
            .await
            .ok_or_else(cancelled)?
            .map_err(|_| PROVIDER_ERROR.error(format!("the search timed out after {limit_ms} ms. Try again.")))??;
        let (mut leads, filtered_out) = sources::sift(listing.sources, allowlist);
        let truncated = listing.truncated || leads.len() > self.settings.max_results as usize;
        leads.truncate(self.settings.max_results as usize);
        Ok(Found { leads, truncated, filtered_out, backend, warnings: listing.warnings })
    }

    /// Says how a search would go, without touching the network.
    pub fn describe(&self, access: &Access) -> SearchSetup {
        let route = self.plan(access).and_then(|plan| match plan {
            Plan::SearchApi { .. } => Ok((SearchBackend::Deepseek, Some(search_api::url()))),
            Plan::Messages { .. } => Ok((SearchBackend::Messages, Some(messages::url(&self.settings)?))),
            Plan::Host(_) => Ok((SearchBackend::Host, None)),
        });
        let proxy = proxy_for(&self.settings.environment, &search_api::url());
        let settings = self.transport.check_settings();
        let faults = [route.as_ref().err(), proxy.as_ref().err(), settings.as_ref().err()];
        let problems = faults.into_iter().flatten().map(Error::to_string).collect();
        let (backend, endpoint) = route.ok().unzip();
        SearchSetup {
            backend,
            endpoint: endpoint.flatten().map(Url::into),
            proxy: proxy.ok().flatten().as_ref().map(without_credentials),
            problems,
        }
    }

    fn plan<'a>(&self, access: &'a Access) -> Result<Plan<'a>> {
        let needs_messages = self.settings.base_url.is_some() || self.search_api_absent.load(Relaxed);
        match (self.settings.backend, access.key(), &access.host) {
            (None, Some(key), _) if needs_messages => Ok(Plan::Messages { key }),
            (None | Some(SearchBackend::Deepseek), Some(key), _) => Ok(Plan::SearchApi { key }),
            (Some(SearchBackend::Messages), Some(key), _) => Ok(Plan::Messages { key }),
            (None | Some(SearchBackend::Host), _, Some(host)) => Ok(Plan::Host(host)),
            (Some(SearchBackend::Host), _, None) => Err(CREDENTIAL_MISSING.error(
                "search.backend is \"host\", and there is no host with a search provider here. Set it to \"auto\".",
            )),
            _ => Err(self.nothing_to_search_with("there is no key to search with")),
        }
    }

    fn nothing_to_search_with(&self, cause: &str) -> Error {
        CREDENTIAL_MISSING.error(format!(
            "{cause}. Set {} (in the environment or DSH's settings) or search.apiKey, or give DSH another search provider.",
            self.settings.api_key_env
        ))
    }

    async fn ask(&self, plan: Plan<'_>, question: &Question<'_>) -> Result<(SearchBackend, Listing)> {
        let key = match plan {
            Plan::Host(host) => return Ok((SearchBackend::Host, self.ask_host(host, question).await?)),
            Plan::Messages { key } => key,
            Plan::SearchApi { key } => {
                let endpoint = Endpoint { web: self, url: search_api::url(), key, deadline: question.deadline };
                match search_api::ask(&endpoint, question).await? {
                    Ok(listing) => return Ok((SearchBackend::Deepseek, listing)),
                    Err(unfit) if self.settings.backend.is_some() => return Err(unfit.error()),
                    Err(search_api::Unfit::Absent) => self.search_api_absent.store(true, Relaxed),
                    Err(search_api::Unfit::TooLong) => {}
                }
                key
            }
        };
        let endpoint = Endpoint { web: self, url: messages::url(&self.settings)?, key, deadline: question.deadline };
        Ok((SearchBackend::Messages, messages::ask(&endpoint, question).await?))
    }
}

pub(super) fn cancelled() -> Error {
    SEARCH_ABORTED.error("the call was cancelled.")
}

/// A query with the operators that confine it to `domains`.
fn with_sites(query: &str, domains: &[String]) -> String {
    let sites = domains.iter().map(|domain| format!("site:{domain}")).collect::<Vec<_>>();
    if sites.is_empty() { query.to_owned() } else { format!("{query} {}", sites.join(" OR ")) }
}
