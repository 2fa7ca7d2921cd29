//! A feed that is named by its URL.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::fault::INVALID_UTF8;
use super::page::take_in_batches;
use super::query::Query;
use super::{FeedAnswer, FeedRequest, FeedTool, MAX_FEED_BYTES, run};
use crate::citations::{Origin, Shown};
use crate::extract::charset_parameter;
use crate::web::{Allowlist, Download, FETCH_URL_ERROR, FetchRoute, Link, Purpose, off_thread};
use crate::wire::{apply, wire};
use crate::{Call, Cancel, Code, Engine, Result};

const JSON_CONTENT_ERROR: Code = Code::new("VERIFIED_RESEARCH_JSON_CONTENT_ERROR");

/// Where a feed is.
#[apply(wire)]
pub struct FeedSource {
    /// An HTTPS URL on the allowlist.
    pub source_url: String,
    /// The domains that the feed, and its redirects, must stay within.
    pub allowed_domains: Vec<String>,
}

/// An answer, with where and when its feed was read.
#[apply(wire)]
pub struct FetchedFeed {
    /// As requested, redacted.
    pub source_url: String,
    /// Where the redirects ended, redacted.
    pub final_url: String,
    /// When the feed arrived.
    pub retrieved_at: String,
    /// How it was reached.
    pub route: FetchRoute,
    /// The selection or projection, with `null` for its rows.
    pub answer: FeedAnswer,
    /// Its rows, as JSON arrays that are small enough to parse between turns of the event loop.
    pub row_batches: Vec<String>,
}

/// Fetches a feed and answers from it. A faulty request is refused before anything is fetched.
pub async fn query_url(
    engine: &Engine,
    tool: FeedTool,
    source: FeedSource,
    request: FeedRequest,
    call: &Call,
) -> Result<FetchedFeed> {
    let allowlist = Allowlist::new(&source.allowed_domains)?;
    let link = Link::parse(&source.source_url)?;
    if link.url().scheme() != "https" {
        return Err(FETCH_URL_ERROR.error("source_url must be an https URL."));
    }
    let query = Query::new(tool, request).map_err(|fault| fault.of(tool))?;
    let purpose = Purpose::Feed { max_bytes: MAX_FEED_BYTES };
    let download = engine.web.download(&link, Some(&allowlist), purpose, call).await?;
    let (receipts, call) = (engine.receipts.clone(), call.clone());
    off_thread(move || {
        let mut answer = read(query, &download, &call.cancel)?;
        call.check()?;
        let (source_url, final_url) = (link.to_string(), download.link.to_string());
        let shown = Shown {
            source: final_url.clone(),
            aliases: (source_url != final_url).then(|| source_url.clone()).into_iter().collect(),
            title: None,
            origin: Origin::Feed,
            document_sha256: None,
            start_line: 1,
            pages: Vec::new(),
            text: receipt_text(&answer),
        };
        receipts.record(&call.caller, vec![shown]);
        let Download { retrieved_at, route, .. } = download;
        let row_batches = take_in_batches(&mut answer);
        Ok(FetchedFeed { source_url, final_url, retrieved_at, route, answer, row_batches })
    })
    .await
}

/// The winning value, which need not be projected, and the rows.
fn receipt_text(answer: &FeedAnswer) -> String {
    let day = answer.max.as_ref().map(|max| max.value.as_str());
    let number = answer.extreme.as_ref().map(|extreme| extreme.value.json_number.as_str());
    day.or(number).into_iter().chain([answer.rows.get()]).collect::<Vec<_>>().join("\n")
}

/// Whatever type it is served as, a feed is accepted if it parses.
fn read(query: Query, download: &Download, cancel: &Cancel) -> Result<FeedAnswer> {
    let (tool, media_type) = (query.tool, download.media_type());
    let outcome = as_utf8(download)
        .ok_or_else(|| INVALID_UTF8.fault("the feed's bytes are invalid in the charset that it declares."))
        .and_then(|bytes| run(query, &bytes, cancel));
    outcome.map_err(|fault| match fault.is_not_json() && !media_type.ends_with("json") {
        true => JSON_CONTENT_ERROR.error(format!(
            "{} is served as {media_type:?} and is not JSON. Check source_url, or read it with verified_research.",
            download.link
        )),
        false => fault.of(tool),
    })
}

/// Decodes by the byte order mark or the declared charset. UTF-8 is left for the scan to check.
fn as_utf8(download: &Download) -> Option<Cow<'_, [u8]>> {
    let declared = download.content_type.as_deref().and_then(charset_parameter);
    let (encoding, mark) = Encoding::for_bom(&download.body).unwrap_or((declared.unwrap_or(UTF_8), 0));
    if encoding == UTF_8 {
        return Some(Cow::Borrowed(&download.body));
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&download.body[mark..])?;
    Some(Cow::Owned(text.into_owned().into_bytes()))
}
