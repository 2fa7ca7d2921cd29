//! The one fetcher: a link in, bytes out, with the guard and the allowlist asked at every hop.

use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_ENCODING, CONTENT_TYPE, HeaderName, LOCATION};
use reqwest::{Response, StatusCode};
use tokio::time::{Instant, timeout_at};

use super::guard::refused_range;
use super::transport::{describe_status, read_body, send};
use super::{Allowlist, FetchRoute, Link, Web};
use crate::{Call, Code, Result};

/// The URL is malformed, is of a kind that is not fetched, or is off the allowlist.
pub const FETCH_URL_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_URL_ERROR");
/// The fetch ran out of time.
pub const FETCH_TIMEOUT: Code = Code::new("VERIFIED_RESEARCH_FETCH_TIMEOUT");
/// The reply holds no text that can be read.
pub const FETCH_CONTENT_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_CONTENT_ERROR");
/// The call was cancelled during a fetch.
pub const FETCH_ABORTED: Code = Code::new("VERIFIED_RESEARCH_FETCH_ABORTED");
pub(super) const FETCH_DNS_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_DNS_ERROR");
pub(super) const FETCH_SSRF_BLOCKED: Code = Code::new("VERIFIED_RESEARCH_FETCH_SSRF_BLOCKED");
pub(super) const FETCH_NETWORK_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_NETWORK_ERROR");
pub(super) const FETCH_CONFIG_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_CONFIG_ERROR");
const FETCH_HTTP_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_HTTP_ERROR");
const FETCH_PENDING: Code = Code::new("VERIFIED_RESEARCH_FETCH_PENDING");
const FETCH_REDIRECT_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_REDIRECT_ERROR");
const FETCH_SIZE_ERROR: Code = Code::new("VERIFIED_RESEARCH_FETCH_SIZE_ERROR");

const MAX_REDIRECTS: usize = 5;
const MAX_FEED_TIME_MS: u32 = 60_000;

/// What a fetch is for, which decides its limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A page to cut excerpts from.
    Evidence,
    /// A page for the knowledge base. Only this may use plain http; the others try HTTPS in its place.
    Clip,
    /// A JSON feed of at most so many bytes.
    Feed { max_bytes: usize },
}

/// A successful reply.
pub(crate) struct Download {
    /// Where the redirects ended.
    pub link: Link,
    pub content_type: Option<String>,
    /// Decompressed.
    pub body: Vec<u8>,
    /// RFC 3339, in UTC, to the millisecond.
    pub retrieved_at: String,
    pub route: FetchRoute,
}

impl Web {
    /// Fetches a link with no cookies and no credentials.
    pub(crate) async fn download(
        &self,
        link: &Link,
        allowlist: Option<&Allowlist>,
        purpose: Purpose,
        call: &Call,
    ) -> Result<Download> {
        let limit_ms = match purpose {
            Purpose::Feed { .. } => self.settings.research_timeout_ms.min(MAX_FEED_TIME_MS),
            _ => self.settings.fetch_timeout_ms,
        };
        let deadline = Instant::now() + Duration::from_millis(limit_ms.into());
        let work = timeout_at(deadline, self.follow(link, allowlist, purpose, deadline));
        call.cancel
            .run_until_cancelled(work)
            .await
            .ok_or_else(|| FETCH_ABORTED.error("the call was cancelled."))?
            .map_err(|_| FETCH_TIMEOUT.error(format!("{link} did not arrive within {limit_ms} ms.")))?
    }

    async fn follow(
        &self,
        first: &Link,
        allowlist: Option<&Allowlist>,
        purpose: Purpose,
        deadline: Instant,
    ) -> Result<Download> {
        let accept = match purpose {
            Purpose::Feed { .. } => "application/json, */*;q=0.1",
            _ => "text/html, application/xhtml+xml, */*;q=0.8",
        };
        let mut visited: Vec<Link> = Vec::new();
        let mut next = first.clone();
        loop {
            let link = if purpose == Purpose::Clip { next } else { next.secured() };
            if allowlist.is_some_and(|allowlist| !allowlist.allows(&link)) {
                let host = link.url().host_str().unwrap_or_default();
                return Err(match visited.is_empty() {
                    true => FETCH_URL_ERROR.error(format!("{host} is not in allowed_domains.")),
                    false => FETCH_REDIRECT_ERROR
                        .error(format!("{first} redirects to {host}, which is not in allowed_domains.")),
                });
            }
            if visited.contains(&link) || visited.len() > MAX_REDIRECTS {
                return Err(FETCH_REDIRECT_ERROR
                    .error(format!("{first} redirects in a loop, or more than {MAX_REDIRECTS} times.")));
            }
            let (client, route) = self.transport.guarded_client(&link).await?;
            if !matches!(purpose, Purpose::Feed { .. }) {
                self.warm_reader();
            }
            let response = send(|| client.get(link.url().clone()).header(ACCEPT, accept), deadline).await?;
            if !matches!(response.status().as_u16(), 301 | 302 | 303 | 307 | 308) {
                return self.receive(link, response, route, purpose).await;
            }
            let target = header(&response, LOCATION)
                .ok_or_else(|| FETCH_REDIRECT_ERROR.error(format!("{link} redirects without saying where.")))?;
            next = link.join(&target).map_err(|error| {
                FETCH_REDIRECT_ERROR.error(format!("the redirect from {link} is refused: {}", error.message))
            })?;
            visited.push(link);
        }
    }

    async fn receive(&self, link: Link, response: Response, route: FetchRoute, purpose: Purpose) -> Result<Download> {
        match response.status() {
            StatusCode::OK => {}
            StatusCode::ACCEPTED => {
                return Err(FETCH_PENDING.error(format!("{link} is not ready (HTTP 202). Try again later.")));
            }
            _ => return Err(FETCH_HTTP_ERROR.error(format!("{link} answered {}.", describe_status(&response)))),
        }
        // The client removes this header when it decompresses. Some servers put a charset in it.
        if header(&response, CONTENT_ENCODING).is_some_and(|coding| coding.contains("compress") || coding.contains(','))
        {
            return Err(FETCH_CONTENT_ERROR.error(format!("{link} is compressed in a way that was not asked for.")));
        }
        let content_type = header(&response, CONTENT_TYPE);
        let (limit, advice) = self.size_limit(&link, &media_type(content_type.as_deref()), purpose)?;
        let is_made_up = response.remote_addr().is_some_and(|peer| refused_range(peer.ip()).is_some());
        let route = if route == FetchRoute::Direct && is_made_up { FetchRoute::FakeIp } else { route };
        let body = read_body(response, limit)
            .await?
            .ok_or_else(|| FETCH_SIZE_ERROR.error(format!("{link} is over the limit of {limit} bytes. {advice}")))?;
        Ok(Download { link, content_type, body, retrieved_at: format!("{:.3}", jiff::Timestamp::now()), route })
    }

    /// The most bytes to take, and what to do about more.
    fn size_limit(&self, link: &Link, media_type: &str, purpose: Purpose) -> Result<(usize, &'static str)> {
        if let Purpose::Feed { max_bytes } = purpose {
            return Ok((max_bytes, "Ask the feed for less, with its own parameters."));
        }
        let family = media_type.split('/').next().unwrap_or_default();
        if matches!(family, "image" | "audio" | "video" | "font") {
            return Err(FETCH_CONTENT_ERROR.error(format!("{link} is {media_type}, which has no text to read.")));
        }
        Ok(if family == "text" || media_type.ends_with("xml") || media_type.ends_with("json") {
            (self.settings.max_page_bytes as usize, "The user can raise search.maxPageBytes.")
        } else {
            (self.settings.max_document_bytes as usize, "The user can raise search.maxDocumentBytes.")
        })
    }
}

impl Download {
    /// The `Content-Type` in lower case, without its parameters. Empty when there was none.
    pub fn media_type(&self) -> String {
        media_type(self.content_type.as_deref())
    }
}

/// What comes from a server is repeated in messages, so anything but a plain `type/subtype` is dropped.
fn media_type(content_type: Option<&str>) -> String {
    let essence = content_type.unwrap_or_default().split(';').next().unwrap_or_default().trim();
    let is_plain = essence.len() <= 100 && essence.chars().all(|c| c.is_ascii_alphanumeric() || "/+-._".contains(c));
    if is_plain { essence.to_ascii_lowercase() } else { String::new() }
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}
