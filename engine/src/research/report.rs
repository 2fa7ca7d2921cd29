//! Turns what the lanes did into the result.

use std::ops::Range;

use super::judge::OpenReason;
use super::lane::{Finding, Progress, Source};
use super::request::Lane;
use super::result::*;
use super::showing::Showing;
use crate::Caller;
use crate::web::{Page, Web, one_line};

const LEADS_PER_LANE: usize = 2;
// Lengths are in UTF-16 code units, but for the nearest passage, which is in bytes.
const MAX_SNIPPET: usize = 2000;
const MAX_DETAIL: usize = 240;
const MAX_TITLE: usize = 1000;
const MAX_NEAREST_BYTES: usize = 600;
const MAX_OBSTACLES: usize = 4;

pub(super) fn report(web: &Web, caller: &Caller, runs: &[(Lane, Progress)]) -> ResearchResult {
    let mut lanes: Vec<_> = runs.iter().map(|(lane, progress)| summary(lane, progress)).collect();
    let mut shown = Showing::new(web, caller, &lanes);
    let mut sources: Vec<_> = runs.iter().flat_map(|(lane, progress)| evidence(lane, progress, &mut shown)).collect();
    for ((_, progress), lane) in runs.iter().zip(&mut lanes) {
        for (finding, claim) in progress.findings.iter().zip(&mut lane.claims) {
            claim.nearest = finding.as_ref().and_then(|finding| nearest(finding, progress, &mut shown));
        }
    }
    let mut truncated = lanes.iter().any(|lane| lane.truncated);
    for (lane, progress) in runs.iter().filter(|(_, progress)| !progress.open().is_empty()) {
        let is_unproven = |index: &usize| progress.is_listed(*index) && progress.covered_by(*index).next().is_none();
        for (rank, index) in (0..progress.sources.len()).filter(is_unproven).enumerate() {
            let lead = describe(lane, &progress.sources[index]);
            let has_room = rank < LEADS_PER_LANE && sources.len() < web.settings().research_max_results as usize;
            if has_room && shown.lead(&progress.sources[index].lead, &lead) {
                sources.push(lead);
            } else {
                truncated = true;
            }
        }
    }
    shown.record();
    let open = |lane: &ResearchLane| {
        let claims = lane.claims.iter().filter(|claim| claim.status != ClaimStatus::Covered);
        claims.map(|claim| UnresolvedClaim { lane: lane.id.clone(), claim: claim.id.clone() }).collect::<Vec<_>>()
    };
    let unresolved_claims: Vec<_> = lanes.iter().flat_map(open).collect();
    ResearchResult {
        sources,
        unresolved_lanes: lanes
            .iter()
            .filter(|lane| lane.status != LaneStatus::Fetched)
            .map(|lane| lane.id.clone())
            .collect(),
        all_claims_covered: unresolved_claims.is_empty(),
        all_lanes_fetched: unresolved_claims.is_empty(),
        unresolved_claims,
        truncated,
        filtered_out: lanes.iter().map(|lane| lane.filtered_out).sum(),
        lanes,
    }
}

impl Source {
    fn page(&self) -> Option<&Page> {
        self.outcome.as_ref()?.as_deref().ok()
    }
}

impl Progress {
    /// The claims that a source covers, each with its excerpt and its unmatched words.
    fn covered_by(&self, source: usize) -> impl Iterator<Item = (usize, &Range<usize>, &Vec<String>)> {
        self.findings.iter().enumerate().filter_map(move |(claim, finding)| {
            let support = finding.as_ref().filter(|finding| finding.source == source)?.verdict.as_ref().ok()?;
            Some((claim, &support.excerpt, &support.unmatched))
        })
    }

    /// A seed counts as a source once it has been read.
    fn is_listed(&self, source: usize) -> bool {
        self.sources[source].round.is_some() || self.sources[source].page().is_some()
    }
}

/// The passage that an open claim is shown with.
fn nearest<'a>(finding: &Finding, progress: &'a Progress, shown: &mut Showing<'a>) -> Option<NearestPassage> {
    let (source, miss) = (&progress.sources[finding.source], finding.verdict.as_ref().err()?);
    let (page, bytes) = (source.page()?, miss.nearest.clone()?);
    let bytes = bytes.start..page.document.text.floor_char_boundary(bytes.end.min(bytes.start + MAX_NEAREST_BYTES));
    let passage = NearestPassage { url: page.link.to_string(), text: page.document.text[bytes.clone()].to_owned() };
    shown.passage(&source.lead.link, page, bytes).then_some(passage)
}

fn describe(lane: &Lane, source: &Source) -> ResearchSource {
    let own_title = || one_line(source.page()?.document.title.as_deref()?, MAX_TITLE);
    ResearchSource {
        lane: lane.id.clone(),
        origin: if source.round.is_some() { SourceOrigin::Search } else { SourceOrigin::Seed },
        round: source.round.unwrap_or(0),
        url: source.lead.link.to_string(),
        title: source.lead.title.clone().or_else(own_title),
        snippet: source.lead.snippet.as_deref().and_then(|snippet| one_line(snippet, MAX_SNIPPET)),
        published_at: source.lead.published_at.clone(),
        evidence: None,
        claim_evidence: None,
    }
}

/// The sources that cover a claim, in the order of their first claims.
fn evidence<'a>(lane: &Lane, progress: &'a Progress, shown: &mut Showing<'a>) -> Vec<ResearchSource> {
    let with_evidence = |(index, source): (usize, &'a Source)| {
        let (page, (first, ..)) = (source.page()?, progress.covered_by(index).next()?);
        let excerpts = progress.covered_by(index).map(|(claim, excerpt, unmatched)| ClaimEvidence {
            evidence: page.evidence(excerpt.clone()),
            claim_id: lane.claims[claim].id.clone(),
            value_kind: lane.claims[claim].value_kind,
            matched_required_phrases: lane.claims[claim].phrases.clone(),
            unshown: (!shown.passage(&source.lead.link, page, excerpt.clone())).then_some(true),
            unmatched_words: (!unmatched.is_empty()).then(|| unmatched.clone()),
        });
        let excerpts: Vec<_> = excerpts.collect();
        let evidence = Some(excerpts[0].evidence.clone());
        Some((first, ResearchSource { evidence, claim_evidence: Some(excerpts), ..describe(lane, source) }))
    };
    let mut sources: Vec<_> = progress.sources.iter().enumerate().filter_map(with_evidence).collect();
    sources.sort_by_key(|(first_claim, _)| *first_claim);
    sources.into_iter().map(|(_, source)| source).collect()
}

fn summary(lane: &Lane, progress: &Progress) -> ResearchLane {
    let (open, sources) = (progress.open().len(), &progress.sources);
    let failures: Vec<_> = sources.iter().filter_map(|source| source.outcome.as_ref()?.as_ref().err()).collect();
    let errors = || progress.provider_error.iter().chain(failures.iter().copied()).filter(|_| open > 0);
    let source_count = (0..sources.len()).filter(|source| progress.is_listed(*source)).count();
    let stop_reason = if open == 0 {
        StopReason::AllClaimsCovered
    } else if progress.provider_error.is_some() {
        StopReason::ProviderFailed
    } else if !progress.finished || progress.truncated || sources.iter().any(|source| source.outcome.is_none()) {
        StopReason::BudgetExhausted
    } else {
        StopReason::PlanExhausted
    };
    let status = match (open, source_count) {
        (0, _) => LaneStatus::Fetched,
        (_, 0) if progress.provider_error.is_some() => LaneStatus::Failed,
        (_, 0) => LaneStatus::Missing,
        _ if open < lane.claims.len() => LaneStatus::Partial,
        _ => LaneStatus::Discovered,
    };
    let is_blocked = stop_reason != StopReason::PlanExhausted || !failures.is_empty();
    let deadline =
        (open > 0 && !progress.finished).then(|| "The time limit (researchTimeoutMs) ended this lane.".to_owned());
    let obstacles: Vec<_> = deadline
        .into_iter()
        .chain(errors().filter_map(|error| one_line(&error.to_string(), 2 * MAX_DETAIL)))
        .take(MAX_OBSTACLES)
        .collect();
    ResearchLane {
        id: lane.id.clone(),
        query: lane.query.clone(),
        gap_query: lane.gap_query.clone().or_else(|| progress.gap_query.clone()),
        allowed_domains: lane.allowlist.as_ref().map(|allowlist| allowlist.domains().to_vec()),
        seed_urls: (!lane.seeds.is_empty()).then(|| lane.seeds.iter().map(ToString::to_string).collect()),
        status,
        claims: (0..lane.claims.len()).map(|claim| claim_summary(lane, progress, claim, is_blocked)).collect(),
        seed_checks: (0..lane.seeds.len()).map(|seed| seed_check(lane, progress, seed)).collect(),
        stop_reason,
        source_count: source_count as u32,
        evidence_count: (lane.claims.len() - open) as u32,
        fetch_count: sources.iter().filter(|source| source.outcome.is_some()).count() as u32,
        fetch_error_count: failures.len() as u32,
        truncated: progress.truncated,
        filtered_out: progress.filtered_out,
        attempts: 1 + u8::from(progress.gap_query.is_some()),
        error_code: errors().next().map(|error| error.code.to_string()),
        obstacles: (!obstacles.is_empty()).then_some(obstacles),
        review_error: progress.review_error.as_ref().map(|reason| one_line(reason, MAX_DETAIL).unwrap_or_default()),
    }
}

fn claim_summary(lane: &Lane, progress: &Progress, index: usize, is_blocked: bool) -> ResearchClaim {
    let claim = lane.claims[index].clone();
    let finding = progress.findings[index].as_ref();
    let miss = match finding {
        Some(finding) => finding.verdict.clone().err(),
        None => Some(OpenReason::NotRead.because("No page was read for it.")),
    };
    ResearchClaim {
        id: claim.id,
        query: claim.query,
        evidence_must_include: claim.phrases,
        value_kind: claim.value_kind,
        scope: claim.scope,
        status: match miss {
            None => ClaimStatus::Covered,
            Some(_) if is_blocked => ClaimStatus::Blocked,
            Some(_) => ClaimStatus::Missing,
        },
        evidence_count: miss.is_none().into(),
        reviewed: finding.is_some_and(|finding| finding.reviewed),
        reason: miss.as_ref().map(|miss| miss.reason),
        detail: miss.and_then(|miss| one_line(&miss.detail, MAX_DETAIL)),
        nearest: None,
    }
}

fn seed_check(lane: &Lane, progress: &Progress, seed: usize) -> SeedCheck {
    let source = &progress.sources[seed];
    let covered_claim_ids: Vec<_> =
        progress.covered_by(seed).map(|(claim, ..)| lane.claims[claim].id.clone()).collect();
    SeedCheck {
        url: source.lead.link.to_string(),
        status: match source.outcome {
            None => SeedStatus::Skipped,
            Some(Err(_)) => SeedStatus::FetchFailed,
            Some(Ok(_)) if covered_claim_ids.is_empty() => SeedStatus::NoMatch,
            Some(Ok(_)) => SeedStatus::Covered,
        },
        covered_claim_ids,
        final_url: source.page().map(|page| page.link.to_string()),
        retrieved_at: source.page().map(|page| page.retrieved_at.clone()),
        content_sha256: source.page().map(|page| page.sha256.clone()),
        error_code: source
            .outcome
            .as_ref()
            .and_then(|outcome| outcome.as_ref().err())
            .map(|error| error.code.to_string()),
    }
}
