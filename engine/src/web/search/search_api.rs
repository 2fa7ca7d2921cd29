//! DeepSeek's Search API: `POST /v1/tools/search`.

use futures_util::future::join_all;
use serde_json::{Value, json};
use url::Url;

use super::endpoint::{Endpoint, Failure, text_field};
use super::{INVALID_QUERY, Listing, PROVIDER_ERROR, Question, WebSource, with_sites};
use crate::{Error, Result};

/// The API's limit, in characters, operators included.
const MAX_QUERY: usize = 128;
const MAX_COUNT: u32 = 50;
/// Each request is paid for, so an allowlist that needs more goes to the Messages route instead.
const MAX_REQUESTS: usize = 5;

/// Why this API cannot take a search that the Messages route can.
pub(super) enum Unfit {
    Absent,
    TooLong,
}

impl Unfit {
    pub fn error(&self) -> Error {
        match self {
            Self::Absent => PROVIDER_ERROR.error(format!("{} does not exist. Set search.backend to \"auto\".", url())),
            Self::TooLong => INVALID_QUERY.error(format!(
                "DeepSeek's Search API takes {MAX_QUERY} characters, domains included. Shorten the query or the list."
            )),
        }
    }
}

pub(super) fn url() -> Url {
    Url::parse("https://api.deepseek.com/v1/tools/search").expect("a valid URL")
}

pub(super) async fn ask(endpoint: &Endpoint<'_>, question: &Question<'_>) -> Result<Result<Listing, Unfit>> {
    let Some(queries) = split(question.query, question.domains) else { return Ok(Err(Unfit::TooLong)) };
    // The count does not change the price, and the spare results make up for those that are filtered out.
    let count = endpoint.web.settings.max_results.saturating_mul(2).min(MAX_COUNT);
    let (mut lists, mut failures) = (Vec::new(), Vec::new());
    for outcome in join_all(queries.iter().map(|query| request(endpoint, query, count))).await {
        match outcome {
            Ok(sources) => lists.push(sources),
            Err(failure) => failures.push(failure),
        }
    }
    if lists.is_empty() {
        let Failure { status, error } = failures.swap_remove(0);
        let is_absent = status.is_some_and(|status| matches!(status.as_u16(), 404 | 405 | 410 | 501));
        return if is_absent { Ok(Err(Unfit::Absent)) } else { Err(error) };
    }
    // By rank, so that no group of domains crowds out the others.
    let mut ranked: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    let warning = |failure: Failure| format!("Some of the domains were not searched: {}", failure.error.message);
    Ok(Ok(Listing {
        sources: ranked.into_iter().map(|(_, source)| source).collect(),
        truncated: false,
        warnings: failures.into_iter().take(1).map(warning).collect(),
    }))
}

async fn request(endpoint: &Endpoint<'_>, query: &str, count: u32) -> Result<Vec<WebSource>, Failure> {
    let reply = endpoint.post(&[], &json!({ "query": query, "count": count })).await?;
    let results = reply["results"].as_array().ok_or_else(|| {
        let reason = endpoint.reason(&reply).unwrap_or_else(|| "no list of results".into());
        PROVIDER_ERROR.error(format!("{} answered with {reason}.", endpoint.url))
    })?;
    let source = |result: &Value| WebSource {
        url: text_field(result, "url").unwrap_or_default(),
        title: text_field(result, "title"),
        snippet: ["snippet", "summary", "content"].iter().find_map(|name| text_field(result, name)),
        published_at: text_field(result, "date"),
    };
    Ok(results.iter().map(source).collect())
}

/// As few queries as name every domain within the limit, or `None` if that takes too many.
fn split(query: &str, mut domains: &[String]) -> Option<Vec<String>> {
    let fits = |text: &String| text.chars().count() <= MAX_QUERY;
    if domains.is_empty() {
        return Some(query.to_owned()).filter(fits).map(|query| vec![query]);
    }
    let mut queries = Vec::new();
    while !domains.is_empty() {
        let taken = (1..=domains.len()).take_while(|&count| fits(&with_sites(query, &domains[..count]))).last()?;
        queries.push(with_sites(query, &domains[..taken]));
        domains = &domains[taken..];
    }
    Some(queries).filter(|queries| queries.len() <= MAX_REQUESTS)
}
