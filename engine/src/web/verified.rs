//! `verified_search`: a search whose best results are opened, so that each excerpt is the page's own.

use std::ops::Range;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout_at};

use super::search::cancelled;
use super::{
    Access, Allowlist, FETCH_TIMEOUT, Lead, Page, PageEvidence, SearchBackend, Web, WebSource, off_thread, one_line,
};
use crate::extract::Document;
use crate::text::{Chunking, Query, Ranker};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// So that an excerpt is never over 2,000 UTF-16 code units.
const MAX_EXCERPT_BYTES: usize = 4000;
/// The share of a tool result that excerpts may take together.
const ALL_EXCERPTS_BYTES: usize = 32_000;
/// A passage is up to three chunks, of characters that take three bytes in Chinese.
const BYTES_PER_CHUNK_CHARACTER: usize = 9;
/// Left at the end of the time limit, so that the result arrives before the host gives up on the call.
const MARGIN: Duration = Duration::from_millis(250);

/// The arguments of `verified_search`.
#[apply(wire)]
pub struct VerifiedSearchRequest {
    /// 1 to 4,096 characters.
    pub query: String,
    /// The domains that results must lie within.
    pub allowed_domains: Option<Vec<String>>,
}

/// The value of `verified_search`.
#[apply(wire)]
pub struct VerifiedSearchResult {
    /// In the provider's order.
    pub sources: Vec<VerifiedSource>,
    /// Whether there were more than `maxResults`.
    pub truncated: bool,
    /// How many were off the allowlist or had an unusable URL.
    pub filtered_out: u32,
    /// Who searched.
    pub backend: SearchBackend,
    /// Failures of the provider that still left results.
    pub warnings: Option<Vec<String>>,
}

/// A search result, with whatever text could be had for it.
#[apply(wire)]
pub struct VerifiedSource {
    /// As the provider listed it. Where it gave no snippet, the excerpt stands in.
    #[serde(flatten)]
    pub listed: WebSource,
    /// Where the best text for this source is from.
    pub text_origin: TextOrigin,
    /// Where `snippet` is from.
    pub snippet_origin: Option<TextOrigin>,
    /// The passage of the page that best matches the query.
    pub evidence: Option<PageEvidence>,
    /// False when nothing on the page matches, so that the excerpt is just its opening.
    pub matches_query: Option<bool>,
    /// Why a page that was opened gave no excerpt: a code, a colon and the cause.
    pub fetch_error: Option<String>,
}

/// Where a source's text is from.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum TextOrigin {
    /// Our own fetch of the page.
    Fetched,
    /// The search provider.
    Provider,
    /// There is none: the source is only a title and a URL.
    Absent,
}

struct Excerpt {
    page: Page,
    range: Range<usize>,
    matches_query: bool,
}

impl Web {
    /// Searches, then opens the best results at once. A slow or failed page costs only its own excerpt.
    pub async fn verified_search(
        &self,
        request: &VerifiedSearchRequest,
        access: &Access,
        call: &Call,
    ) -> Result<VerifiedSearchResult> {
        let allowlist = Allowlist::optional(request.allowed_domains.as_deref())?;
        let in_ms = |limit: u32| Instant::now() + Duration::from_millis(limit.into());
        let end_of_call = in_ms(self.settings.search_timeout_ms);
        let found = self.search(&request.query, allowlist.as_ref(), access, call).await?;

        let deadline =
            in_ms(self.settings.excerpt_timeout_ms).min(end_of_call.checked_sub(MARGIN).unwrap_or(end_of_call));
        let opened = &found.leads[..found.leads.len().min(self.settings.max_excerpts as usize)];
        let max_bytes = (ALL_EXCERPTS_BYTES / opened.len().max(1)).min(MAX_EXCERPT_BYTES);
        let open = async |lead: &Lead| {
            let page = self.fetch_page(&lead.link, allowlist.as_ref(), call).await?;
            // The provider's snippet is in the page's language even when the query is not.
            let wordings = [Some(request.query.clone()), lead.snippet.clone()];
            off_thread(move || Ok(Excerpt::choose(page, wordings.iter().flatten(), max_bytes))).await
        };
        let late = |_| Err(FETCH_TIMEOUT.error("the page was too slow for a search. Read it with verified_research."));
        let outcomes = join_all(opened.iter().map(|lead| timeout_at(deadline, open(lead)))).await;
        call.check().map_err(|_| cancelled())?;

        let mut excerpts = outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(late));
        Ok(VerifiedSearchResult {
            sources: found.leads.into_iter().map(|lead| self.present(lead, excerpts.next(), call)).collect(),
            truncated: found.truncated,
            filtered_out: found.filtered_out,
            backend: found.backend,
            warnings: Some(found.warnings).filter(|warnings| !warnings.is_empty()),
        })
    }

    /// Records the receipts of one source. `opened` is absent for a page that was not tried.
    fn present(&self, lead: Lead, opened: Option<Result<Excerpt>>, call: &Call) -> VerifiedSource {
        let fetch_error = opened.as_ref().and_then(|opened| opened.as_ref().err()).map(ToString::to_string);
        let excerpt = opened.and_then(Result::ok);
        if let Some(Excerpt { page, range, .. }) = &excerpt {
            self.record_excerpts(&call.caller, &lead.link, page, std::slice::from_ref(range));
        }
        if excerpt.is_none() || lead.snippet.is_some() {
            self.record_lead(&call.caller, &lead, lead.snippet.as_deref());
        }
        let evidence = excerpt.as_ref().map(|excerpt| excerpt.page.evidence(excerpt.range.clone()));
        let fetched = evidence.as_ref().map(|_| TextOrigin::Fetched);
        let provided = lead.snippet.as_ref().map(|_| TextOrigin::Provider);
        let mut listed = WebSource::from(lead);
        listed.snippet = listed.snippet.or_else(|| one_line(&evidence.as_ref()?.excerpt, MAX_EXCERPT_BYTES));
        VerifiedSource {
            listed,
            text_origin: fetched.or(provided).unwrap_or(TextOrigin::Absent),
            snippet_origin: provided.or(fetched),
            evidence,
            matches_query: excerpt.map(|excerpt| excerpt.matches_query),
            fetch_error,
        }
    }
}

impl Excerpt {
    /// The best passage for the first wording that has one, or else the page's opening.
    fn choose<'a>(page: Page, wordings: impl Iterator<Item = &'a String>, max_bytes: usize) -> Self {
        let Document { text, pages, .. } = &page.document;
        let size = max_bytes / BYTES_PER_CHUNK_CHARACTER;
        let ranker = Ranker::of_text(text, pages.as_deref().unwrap_or_default(), Chunking { size, overlap: size / 6 });
        let best = wordings.enumerate().find_map(|(index, wording)| {
            Some((ranker.search(&Query::new(wording), 1).passages.pop()?.range, index == 0))
        });
        let opening = || 0..text.char_indices().nth(size).map_or(text.len(), |(offset, _)| offset);
        let (range, matches_query) = best.unwrap_or_else(|| (opening(), false));
        let end = range.end.min(text.floor_char_boundary(range.start + max_bytes));
        Self { range: range.start..end, matches_query, page }
    }
}
