//! The value of `verified_research`.

use super::judge::OpenReason;
use super::request::{ClaimScope, ValueKind};
use crate::web::PageEvidence;
use crate::wire::{apply, wire};

/// What a call found, and what it left open.
#[apply(wire)]
pub struct ResearchResult {
    /// Pages with evidence, in lane and claim order; then up to two leads for each open lane.
    pub sources: Vec<ResearchSource>,
    /// In the order of the request.
    pub lanes: Vec<ResearchLane>,
    /// The ids of the lanes with an open claim.
    pub unresolved_lanes: Vec<String>,
    /// Every open claim.
    pub unresolved_claims: Vec<UnresolvedClaim>,
    /// Whether no claim is open.
    pub all_claims_covered: bool,
    /// The same as `allClaimsCovered`.
    pub all_lanes_fetched: bool,
    /// Whether a list of results was cut, or leads were left out.
    pub truncated: bool,
    /// How many results were off the allowlists.
    pub filtered_out: u32,
}

/// Names an open claim.
#[apply(wire)]
pub struct UnresolvedClaim {
    /// The lane's id.
    pub lane: String,
    /// The claim's id.
    pub claim: String,
}

/// A page with evidence, or an unproven lead.
#[apply(wire)]
pub struct ResearchSource {
    /// The lane's id.
    pub lane: String,
    /// How the lane came by it.
    pub origin: SourceOrigin,
    /// 1 if the second search found it, otherwise 0.
    pub round: u8,
    /// As given or listed, redacted.
    pub url: String,
    /// The provider's title, or else the page's.
    pub title: Option<String>,
    /// The provider's text, which is never evidence.
    pub snippet: Option<String>,
    /// The provider's date label.
    pub published_at: Option<String>,
    /// The first of `claimEvidence`.
    pub evidence: Option<PageEvidence>,
    /// One excerpt for each claim that the page covers.
    pub claim_evidence: Option<Vec<ClaimEvidence>>,
}

/// How a lane came by a page.
#[apply(wire)]
pub enum SourceOrigin {
    /// From `seed_urls`.
    Seed,
    /// From a search.
    Search,
}

/// The excerpt that covers a claim.
#[apply(wire)]
pub struct ClaimEvidence {
    /// The excerpt and its place.
    #[serde(flatten)]
    pub evidence: PageEvidence,
    /// The claim's id.
    pub claim_id: String,
    /// The claim's value kind.
    pub value_kind: ValueKind,
    /// The claim's required phrases, all of which the excerpt holds.
    pub matched_required_phrases: Vec<String>,
    /// Words of the claim that the page does not have at this place.
    pub unmatched_words: Option<Vec<String>>,
    /// Set if the text for the model has no room for the excerpt, which then gets no receipt.
    pub unshown: Option<bool>,
}

/// How one lane went.
#[apply(wire)]
pub struct ResearchLane {
    /// As given, or numbered.
    pub id: String,
    /// The first search.
    pub query: String,
    /// The second search, as given or as made up of the open claims.
    pub gap_query: Option<String>,
    /// Normalised.
    pub allowed_domains: Option<Vec<String>>,
    /// Redacted.
    pub seed_urls: Option<Vec<String>>,
    /// How far it got.
    pub status: LaneStatus,
    /// In the order of the request.
    pub claims: Vec<ResearchClaim>,
    /// One for each seed.
    pub seed_checks: Vec<SeedCheck>,
    /// Why it went no further.
    pub stop_reason: StopReason,
    /// How many pages it read as seeds or was listed by searches.
    pub source_count: u32,
    /// How many claims it covered.
    pub evidence_count: u32,
    /// How many fetches ended, in success or failure.
    pub fetch_count: u32,
    /// How many of them failed.
    pub fetch_error_count: u32,
    /// Whether a list of results was cut.
    pub truncated: bool,
    /// How many results were off the allowlist.
    pub filtered_out: u32,
    /// 2 if the second search ran, otherwise 1.
    pub attempts: u8,
    /// The code of the provider's error or, in an open lane without one, of the first failed fetch.
    pub error_code: Option<String>,
    /// In an open lane, what kept it from reading more: each an error with its code, or the deadline.
    pub obstacles: Option<Vec<String>>,
    /// Why the model's review failed, so that claims were judged by their words alone.
    pub review_error: Option<String>,
}

/// How far a lane got.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum LaneStatus {
    /// The provider failed, and there is no source.
    Failed,
    /// Every claim is covered.
    Fetched,
    /// Some are.
    Partial,
    /// There are sources, but no evidence.
    Discovered,
    /// There is no source.
    Missing,
}

/// Why a lane went no further.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum StopReason {
    /// Nothing was left to find.
    AllClaimsCovered,
    /// A search failed.
    ProviderFailed,
    /// Time ran out, a list was cut, or results were left unread.
    BudgetExhausted,
    /// Everything planned was done.
    PlanExhausted,
}

/// How one claim fared.
#[apply(wire)]
pub struct ResearchClaim {
    /// As given, or numbered.
    pub id: String,
    /// As given.
    pub query: String,
    /// The required phrases, with white space collapsed.
    pub evidence_must_include: Vec<String>,
    /// As given, or the default.
    pub value_kind: ValueKind,
    /// As given, with its defaults.
    pub scope: ClaimScope,
    /// Whether it is covered.
    pub status: ClaimStatus,
    /// 1 if it is, otherwise 0.
    pub evidence_count: u8,
    /// Whether a model read the passages and gave this verdict. Otherwise it is a match of words.
    pub reviewed: bool,
    /// Why it is open.
    pub reason: Option<OpenReason>,
    /// The reason as a sentence.
    pub detail: Option<String>,
    /// The passage that the reason speaks of. It is no evidence for the claim.
    pub nearest: Option<NearestPassage>,
}

/// Whether a claim is covered.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum ClaimStatus {
    /// An excerpt states it.
    Covered,
    /// Open, and the lane could not read all that it might have.
    Blocked,
    /// Open, though the lane read all that it found.
    Missing,
}

/// A passage that comes close to a claim without covering it.
#[apply(wire)]
pub struct NearestPassage {
    /// The page's final URL, redacted.
    pub url: String,
    /// One slice of the page's text.
    pub text: String,
}

/// What came of one seed.
#[apply(wire)]
pub struct SeedCheck {
    /// Redacted.
    pub url: String,
    /// The outcome.
    pub status: SeedStatus,
    /// The claims that it covered.
    pub covered_claim_ids: Vec<String>,
    /// Where the redirects ended.
    pub final_url: Option<String>,
    /// When it arrived.
    pub retrieved_at: Option<String>,
    /// SHA-256 of its text.
    pub content_sha256: Option<String>,
    /// Why it could not be read.
    pub error_code: Option<String>,
}

/// What came of one seed.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum SeedStatus {
    /// It covered a claim.
    Covered,
    /// It was read, and covered none.
    NoMatch,
    /// It could not be read.
    FetchFailed,
    /// The lane was complete, or out of time, before its turn.
    Skipped,
}
