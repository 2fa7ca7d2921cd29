//! A research request as it arrives, and the checked plan that is made of it.

use super::dates::{self, Date};
use crate::text::fold;
use crate::web::{Allowlist, Link};
use crate::wire::{apply, wire};
use crate::{Code, Error, Result};

const INVALID_REQUEST: Code = Code::new("VERIFIED_RESEARCH_INVALID_REQUEST");

const MAX_LANES: usize = 4;
/// In one call, over all its lanes.
const MAX_CLAIMS: usize = 32;
const MAX_SEEDS: usize = 4;
const MAX_PHRASES: usize = 8;
// Lengths are in UTF-16 code units.
const MAX_ID: usize = 64;
const MAX_QUERY: usize = 4096;
const MAX_PHRASE: usize = 128;
const MAX_PHRASES_LENGTH: usize = 512;

/// The arguments of `verified_research`. `claims`, with the two fields after it, makes one lane for `query`.
#[apply(wire)]
#[derive(Default)]
pub struct ResearchRequest {
    /// The question as a whole.
    pub query: String,
    /// Claims that need no lane of their own.
    pub claims: Option<Vec<ResearchClaimRequest>>,
    /// The allowlist of `claims`, and of each lane that has none.
    pub allowed_domains: Option<Vec<String>>,
    /// Pages to read for `claims` before any search.
    pub seed_urls: Option<Vec<String>>,
    /// Independent lines of inquiry.
    pub lanes: Option<Vec<ResearchLaneRequest>>,
}

/// One line of inquiry.
#[apply(wire)]
#[derive(Default)]
pub struct ResearchLaneRequest {
    /// By default `lane-1`, `lane-2` and so on.
    pub id: Option<String>,
    /// The first search; by default the request's query.
    pub query: Option<String>,
    /// What the lane must find.
    pub required_claims: Vec<ResearchClaimRequest>,
    /// The second search; by default the claims that are still open.
    pub gap_query: Option<String>,
    /// The only domains to list and read.
    pub allowed_domains: Option<Vec<String>>,
    /// Pages to read before any search.
    pub seed_urls: Option<Vec<String>>,
}

/// Something to find in a page.
#[apply(wire)]
#[derive(Default)]
pub struct ResearchClaimRequest {
    /// By default `claim-1`, `claim-2` and so on.
    pub id: Option<String>,
    /// An assertion, a question or keywords.
    pub query: String,
    /// Phrases that the excerpt must hold.
    pub evidence_must_include: Option<Vec<String>>,
    /// By default `generic_text`.
    pub value_kind: Option<ValueKind>,
    /// By default any document.
    pub scope: Option<ClaimScope>,
}

/// The form of the evidence.
#[apply(wire)]
#[derive(Copy, Default, PartialEq, Eq)]
pub enum ValueKind {
    /// Any text.
    #[default]
    GenericText,
    /// The CVSS version under which a score was assigned.
    CvssAssignedVersion,
    /// A complete CVSS base vector.
    CvssVector,
    /// A CVSS base score.
    CvssBaseScore,
}

/// Which pages, or rows of a page, count.
#[apply(wire)]
#[derive(Default)]
pub struct ClaimScope {
    /// What the other fields describe.
    #[serde(default)]
    pub kind: ScopeKind,
    /// Phrases that the page or the row must hold.
    #[serde(default)]
    pub must_include: Vec<String>,
    /// When the page was written, or the event takes place.
    pub temporal_anchor: Option<TemporalAnchor>,
}

/// What a scope describes.
#[apply(wire)]
#[derive(Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    /// The whole page.
    #[default]
    Document,
    /// One dated row of a calendar.
    EventRow,
}

/// A month, or the day after which the first event is wanted.
#[apply(wire)]
pub struct TemporalAnchor {
    /// `year_month` or `after`.
    pub kind: String,
    /// `document` or `event`; it follows from the scope.
    pub role: Option<String>,
    /// `YYYY-MM`, or with `after` `YYYY-MM-DD`.
    pub value: String,
    /// `first`, with `after`.
    pub select: Option<String>,
}

/// A checked lane.
#[derive(Debug)]
pub(super) struct Lane {
    pub id: String,
    pub query: String,
    pub gap_query: Option<String>,
    pub allowlist: Option<Allowlist>,
    pub seeds: Vec<Link>,
    pub claims: Vec<Claim>,
}

/// A checked claim.
#[derive(Debug, Clone, Default)]
pub(super) struct Claim {
    pub id: String,
    pub query: String,
    pub phrases: Vec<String>,
    pub value_kind: ValueKind,
    pub scope: ClaimScope,
    /// The scope's anchor. It has a day only if it is of the kind `after`.
    pub anchor: Option<Date>,
}

impl ResearchRequest {
    /// Fills in the defaults, or names every fault in one error.
    pub(super) fn into_lanes(self) -> Result<Vec<Lane>> {
        let mut check = Check::default();
        let query = check.text("query", &self.query, MAX_QUERY);
        let shared = check.allowlist("", self.allowed_domains.as_deref());
        let given = self.lanes.unwrap_or_default();
        let claims = self.claims.filter(|claims| !claims.is_empty());
        let count = given.len() + usize::from(claims.is_some());
        check.that(count > 0, "claims", "give claims, or lanes with required_claims");
        check.that(given.len() <= MAX_LANES, "lanes", format!("takes at most {MAX_LANES} lanes"));
        check.that(
            claims.is_some() || self.seed_urls.is_none(),
            "seed_urls",
            "goes with claims; with lanes, put it in a lane",
        );

        let simple = claims.map(|required_claims| ResearchLaneRequest {
            required_claims,
            seed_urls: self.seed_urls,
            ..Default::default()
        });
        let paths = (0..given.len()).map(|index| format!("lanes[{index}].")).chain([String::new()]);
        let requests: Vec<_> = given.into_iter().chain(simple).collect();
        let total: usize = requests.iter().map(|lane| lane.required_claims.len()).sum();
        check.that(
            total <= MAX_CLAIMS,
            "claims",
            format!("a call takes at most {MAX_CLAIMS}; make a second call for the rest"),
        );
        let ids = check.ids("lanes", "lane", requests.iter().map(|lane| lane.id.as_deref()));
        let lanes = requests.into_iter().zip(paths).zip(ids);
        let lanes = lanes.map(|((lane, path), id)| check.lane(&path, id, lane, &query, shared.as_ref())).collect();
        check.finish().map(|()| lanes)
    }
}

/// Collects faults. Each method gives a value to go on with, whether or not it found one.
#[derive(Default)]
struct Check {
    faults: Vec<Error>,
}

impl Check {
    fn that(&mut self, holds: bool, path: &str, rule: impl AsRef<str>) {
        if !holds {
            self.faults.push(INVALID_REQUEST.error(format!("{path}: {}.", rule.as_ref())));
        }
    }

    fn finish(self) -> Result<()> {
        const MOST_SHOWN: usize = 40;
        let Some(first) = self.faults.first() else { return Ok(()) };
        let code =
            if self.faults.iter().all(|fault| fault.code == first.code) { first.code.clone() } else { INVALID_REQUEST };
        Err(code.error(
            self.faults.iter().take(MOST_SHOWN).map(|fault| fault.message.as_str()).collect::<Vec<_>>().join(" "),
        ))
    }

    fn text(&mut self, path: &str, text: &str, most: usize) -> String {
        let text = text.trim();
        self.that((1..=most).contains(&text.encode_utf16().count()), path, format!("must have 1 to {most} characters"));
        text.to_owned()
    }

    fn allowlist(&mut self, path: &str, domains: Option<&[String]>) -> Option<Allowlist> {
        let checked =
            Allowlist::optional(domains).map_err(|error| error.code.error(format!("{path}{}", error.message)));
        checked.map_err(|error| self.faults.push(error)).ok().flatten()
    }

    /// The ids given, and for the rest the first numbered ones that are free.
    fn ids<'a>(&mut self, path: &str, noun: &str, given: impl Iterator<Item = Option<&'a str>>) -> Vec<String> {
        let given: Vec<_> = given.take(MAX_CLAIMS).collect();
        let mut ids: Vec<String> = Vec::new();
        for (index, id) in given.iter().enumerate() {
            let is_free = |id: &String| !given.contains(&Some(id)) && !ids.contains(id);
            let id =
                id.map(str::to_owned).or_else(|| (index + 1..).map(|number| format!("{noun}-{number}")).find(is_free));
            let path = format!("{path}[{index}].id");
            let id = self.text(&path, &id.unwrap_or_default(), MAX_ID);
            self.that(!id.contains(char::is_control), &path, "must be on one line");
            self.that(!ids.contains(&id), &path, "repeats an earlier id");
            ids.push(id);
        }
        ids
    }

    fn lane(
        &mut self,
        path: &str,
        id: String,
        lane: ResearchLaneRequest,
        query: &str,
        shared: Option<&Allowlist>,
    ) -> Lane {
        let at = |field: &str| format!("{path}{field}");
        let query = lane.query.map_or_else(|| query.to_owned(), |query| self.text(&at("query"), &query, MAX_QUERY));
        let gap_query = lane.gap_query.map(|gap| self.text(&at("gap_query"), &gap, MAX_QUERY));
        self.that(gap_query.as_ref() != Some(&query), &at("gap_query"), "must differ from query, or be left out");
        let is_restricted = lane.allowed_domains.is_some() || shared.is_some();
        let allowlist =
            lane.allowed_domains.map_or_else(|| shared.cloned(), |domains| self.allowlist(path, Some(&domains)));

        let urls = lane.seed_urls.unwrap_or_default();
        self.that(urls.len() <= MAX_SEEDS, &at("seed_urls"), format!("takes at most {MAX_SEEDS} URLs"));
        self.that(
            urls.is_empty() || is_restricted || path.is_empty(),
            &at("seed_urls"),
            "needs allowed_domains in the lane",
        );
        let mut seeds = Vec::new();
        for (index, url) in urls.iter().enumerate().take(MAX_SEEDS) {
            let seed = self.seed(&at(&format!("seed_urls[{index}]")), url, allowlist.as_ref());
            seeds.extend(seed.filter(|seed| !seeds.contains(seed)));
        }

        let path = at(if path.is_empty() { "claims" } else { "required_claims" });
        let claims = lane.required_claims;
        self.that(!claims.is_empty(), &path, "needs at least one claim");
        let ids = self.ids(&path, "claim", claims.iter().map(|claim| claim.id.as_deref()));
        let claims = claims.into_iter().zip(ids).enumerate();
        let claims = claims.map(|(index, (claim, id))| self.claim(&format!("{path}[{index}]"), id, claim)).collect();
        Lane { id, query, gap_query, allowlist, seeds, claims }
    }

    fn seed(&mut self, path: &str, url: &str, allowlist: Option<&Allowlist>) -> Option<Link> {
        let link =
            Link::parse(url).map_err(|error| self.that(false, path, error.message.trim_end_matches('.'))).ok()?;
        self.that(
            link.url().scheme() == "https" && link.url().port().is_none(),
            path,
            "must be an https URL on port 443",
        );
        self.that(allowlist.is_none_or(|allowlist| allowlist.allows(&link)), path, "is outside allowed_domains");
        Some(link)
    }

    fn claim(&mut self, path: &str, id: String, claim: ResearchClaimRequest) -> Claim {
        let query = self.text(&format!("{path}.query"), &claim.query, MAX_QUERY);
        let phrases =
            self.phrases(&format!("{path}.evidence_must_include"), &claim.evidence_must_include.unwrap_or_default());
        let mut scope = claim.scope.unwrap_or_default();
        scope.must_include = self.phrases(&format!("{path}.scope.must_include"), &scope.must_include);
        let anchor = self.anchor(&format!("{path}.scope.temporal_anchor"), &mut scope);
        Claim { id, query, phrases, value_kind: claim.value_kind.unwrap_or_default(), scope, anchor }
    }

    fn phrases(&mut self, path: &str, given: &[String]) -> Vec<String> {
        self.that(given.len() <= MAX_PHRASES, path, format!("takes at most {MAX_PHRASES} phrases"));
        let mut phrases: Vec<String> = Vec::new();
        for (index, phrase) in given.iter().enumerate().take(MAX_PHRASES) {
            let path = format!("{path}[{index}]");
            let phrase = self.text(&path, &phrase.split_whitespace().collect::<Vec<_>>().join(" "), MAX_PHRASE);
            self.that(!phrase.contains(char::is_control), &path, "must hold no control character");
            self.that(phrases.iter().all(|earlier| fold(earlier) != fold(&phrase)), &path, "repeats an earlier phrase");
            phrases.push(phrase);
        }
        let length: usize = phrases.iter().map(|phrase| phrase.encode_utf16().count()).sum();
        self.that(
            length <= MAX_PHRASES_LENGTH,
            path,
            format!("must have at most {MAX_PHRASES_LENGTH} characters in all"),
        );
        phrases
    }

    /// Also fills in the anchor's role and selection, which follow from the rest.
    fn anchor(&mut self, path: &str, scope: &mut ClaimScope) -> Option<Date> {
        let is_event = scope.kind == ScopeKind::EventRow;
        self.that(!is_event || scope.temporal_anchor.is_some(), path, "is needed in an event_row scope");
        let anchor = scope.temporal_anchor.as_mut()?;
        let is_after = anchor.kind == "after";
        let role = if is_event { "event" } else { "document" };
        self.that(
            anchor.kind == "year_month" || (is_after && is_event),
            path,
            "kind must be year_month, or in an event_row scope after",
        );
        self.that(
            anchor.role.get_or_insert_with(|| role.into()) == role,
            path,
            format!("role must be {role} in this scope"),
        );
        let select = is_after.then(|| "first".to_owned());
        self.that(
            anchor.select.is_none() || anchor.select == select,
            path,
            "select must be first, and goes only with after",
        );
        anchor.select = select;
        let form = if is_after { "YYYY-MM-DD" } else { "YYYY-MM" };
        let is_iso = |span: &dates::DateSpan| {
            span.range == (0..form.len())
                && anchor.value.len() == form.len()
                && anchor.value.matches('-').count() == form.matches('-').count()
        };
        let date = dates::scan(&anchor.value)
            .into_iter()
            .find(is_iso)
            .map(|span| span.date)
            .filter(|date| date.year.is_some());
        self.that(date.is_some(), path, format!("value must be a real {form} from 1900 to 2999"));
        date
    }
}
