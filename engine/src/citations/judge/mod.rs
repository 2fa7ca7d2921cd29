//! Gives each citation of one answer its verdict.

mod evidence;
mod quotation;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use self::evidence::{Evidence, Excerpt};
use self::quotation::Attribution;
use super::catalog::{Catalog, Named, display_name, written_address_key};
use super::figures;
use super::find::{Citation, Role, Shape, Target, find_citations};
use super::outside::{Contact, Outside};
use super::receipts::{Ledger, Origin};
use super::report::{CheckedCitation, CitationFinding, CitationStatus};
use crate::text::quote::{Folded, Quotation, Rules};
use crate::{Call, Result};

/// The most of a sentence or a quotation that a verdict repeats, in bytes.
const LONGEST_ECHO: usize = 1000;

/// What an answer is judged on.
pub struct Court<'a> {
    pub call: &'a Call,
    pub ledger: &'a Ledger<'a>,
    /// With symbolic links resolved.
    pub workspace: Option<&'a Path>,
    /// Reads the session's log, which most answers never need.
    pub outside: &'a dyn Fn() -> Result<&'a Outside>,
    /// Whether the ledger's source of this index is no longer as it was read.
    pub has_changed: &'a dyn Fn(usize) -> bool,
}

/// The verdicts on one answer.
#[derive(Default)]
pub struct Verdicts {
    pub citations: Vec<CheckedCitation>,
    /// What identifies each source that they cite.
    pub sources: HashSet<String>,
    pub truncated: bool,
}

/// A citation while it is judged.
struct Case<'a> {
    citation: &'a Citation,
    target: &'a Target,
    named: Named,
    role: Role,
    /// Those of the named sources that showed any text, the provider's last.
    read: Vec<usize>,
    /// The worst of the quotations that were found to be its own.
    attribution: Option<Attribution<'a>>,
}

impl Case<'_> {
    /// Whether it is a bare place, whose source is only a guess.
    fn is_implied(&self) -> bool {
        !std::ptr::eq(self.target, &self.citation.target)
    }
}

impl Court<'_> {
    /// Judges `answer` on what had been shown by the time `before`, in epoch milliseconds.
    pub fn judge(&self, answer: &str, before: i64) -> Result<Verdicts> {
        let findings = find_citations(answer);
        let mut verdicts = Verdicts { truncated: findings.truncated, ..Verdicts::default() };
        if findings.citations.is_empty() {
            return Ok(verdicts);
        }
        let catalog = Catalog::new(&self.ledger.sources, before);
        let readings: Vec<_> = self.ledger.sources.iter().map(|_| OnceCell::new()).collect();
        let evidence = Evidence::new(self.ledger, &catalog, &readings, before);
        let open = |citation| self.call.check().and_then(|()| open_case(&catalog, &evidence, citation));
        let mut cases: Vec<Case> = findings.citations.iter().map(open).collect::<Result<_>>()?;
        dismiss_copied_links(&evidence, &mut cases)?;
        for quote in &findings.quotes {
            self.call.check()?;
            quotation::attribute(&evidence, &mut cases, quote, &answer[quote.lead_in.clone()])?;
        }
        for together in cases.chunk_by(|a, b| a.citation.supports == b.citation.supports) {
            self.call.check()?;
            let mut missing = None;
            for case in together {
                let Some((finding, excerpt)) = self.rule(&evidence, case, answer, before)? else { continue };
                let mut checked = self.write_up(&evidence, case, answer, finding, excerpt)?;
                if matches!(finding, CitationFinding::PlaceRead | CitationFinding::ProviderText) {
                    if missing.is_none() {
                        missing = Some(missing_figures(&evidence, together)?);
                    }
                    checked.missing_figures = missing.clone().filter(|missing| !missing.is_empty());
                }
                verdicts.citations.push(checked);
                verdicts.sources.insert(self.identity(case));
            }
        }
        Ok(verdicts)
    }

    /// The finding, with the passage that shows it. None if the name turns out not to be a citation.
    fn rule(
        &self,
        evidence: &Evidence,
        case: &Case,
        answer: &str,
        before: i64,
    ) -> Result<Option<(CitationFinding, Option<Excerpt>)>> {
        let (citation, is_quoted) = (case.citation, case.attribution.is_some());
        let is_guess = case.target.shape == Shape::Words || case.is_implied();
        if !is_quoted && (case.role == Role::Mention || (is_guess && case.read.is_empty())) {
            return Ok(None);
        }
        let (finding, excerpt) = match &case.attribution {
            Some(attribution) if !case.read.is_empty() => (attribution.finding, attribution.excerpt.clone()),
            None if !case.read.is_empty() => {
                evidence.place(&case.read, citation, &answer[citation.supports.clone()])?
            }
            attribution => (
                if case.named.sources.is_empty() { CitationFinding::NeverRead } else { CitationFinding::TitleOnly },
                attribution.as_ref().and_then(|attribution| attribution.excerpt.clone()),
            ),
        };
        if matches!(finding.status(), CitationStatus::Quoted | CitationStatus::Retrieved) {
            return Ok(Some((finding, excerpt)));
        }
        if let Some(excuse) = self.excuse(case, before)? {
            return Ok(Some((excuse, None)));
        }
        let is_meant = is_quoted || case.role == Role::Certain || (!case.read.is_empty() && !case.is_implied());
        Ok(is_meant.then_some((finding, excerpt)))
    }

    /// Why a citation that the receipts do not bear out may be right all the same.
    fn excuse(&self, case: &Case, before: i64) -> Result<Option<CitationFinding>> {
        let quotation = case.attribution.as_ref().map(|attribution| Quotation::new(&attribution.quote.words));
        let mut sights = (self.outside)()?.of(case.target, before);
        // To name a source that we then showed is not to supply it.
        sights.retain(|(contact, sight)| {
            let is_by_user = sight.finding == CitationFinding::SuppliedByUser;
            let holds = |quotation: &Quotation| {
                quotation.find_all(&Folded::new(&sight.text, Rules::Quotation)).next().is_some()
            };
            let is_whole = *contact == Contact::Opened || sight.finding == CitationFinding::ReceiptsGone;
            case.read.is_empty() || is_whole || quotation.as_ref().map_or(!is_by_user, holds)
        });
        let best =
            sights.iter().max_by_key(|(contact, sight)| (*contact, sight.finding != CitationFinding::SuppliedByUser));
        Ok(best.map(|(_, sight)| sight.finding))
    }

    fn write_up(
        &self,
        evidence: &Evidence,
        case: &Case,
        answer: &str,
        finding: CitationFinding,
        excerpt: Option<Excerpt>,
    ) -> Result<CheckedCitation> {
        use CitationFinding::{ReadByHost, ReceiptsGone, SuppliedByUser};
        let status = finding.status();
        let own = excerpt.as_ref().map(|excerpt| excerpt.source).filter(|source| case.read.contains(source));
        let changed = own.is_some_and(self.has_changed);
        let name = |excerpt: &Excerpt| display_name(&self.ledger.sources[excerpt.source], self.workspace);
        let stored = excerpt.map(|excerpt| evidence.stored(&excerpt, name(&excerpt))).transpose()?;
        let is_borne_out = matches!(status, CitationStatus::Quoted | CitationStatus::Retrieved);
        let (passage, nearest) = if is_borne_out { (stored, None) } else { (None, stored) };
        Ok(CheckedCitation {
            citation: format!("{}{}", case.named.name, case.citation.place.label),
            status,
            finding,
            compared: !matches!(finding, ReadByHost | SuppliedByUser | ReceiptsGone),
            sentence: echo(&answer[case.citation.supports.clone()]),
            quotation: case.attribution.as_ref().map(|attribution| echo(&attribution.quote.words)),
            passage,
            nearest,
            missing_figures: None,
            changed: changed.then_some(true),
        })
    }

    fn identity(&self, case: &Case) -> String {
        let source = case.named.sources.first().map(|&index| &self.ledger.sources[index].source);
        let name = source.unwrap_or(&case.named.name);
        if name.contains("://") { written_address_key(name) } else { name.clone() }
    }
}

fn open_case<'a>(catalog: &Catalog, evidence: &Evidence, citation: &'a Citation) -> Result<Case<'a>> {
    let (mut target, mut named) = (&citation.target, catalog.resolve(&citation.target));
    if let Some(antecedent) = citation.antecedent.as_ref().filter(|_| named.sources.is_empty()) {
        (target, named) = (antecedent, catalog.resolve(antecedent));
    }
    let mut read = Vec::new();
    for &source in &named.sources {
        if !evidence.reading(source)?.is_empty() && !read.contains(&source) {
            read.push(source);
        }
    }
    read.sort_by_key(|&source| evidence.source(source).origin == Origin::Provider);
    Ok(Case { citation, target, named, role: citation.role, read, attribution: None })
}

/// A link that was copied with a quotation is the source's reference, not the answer's.
fn dismiss_copied_links(evidence: &Evidence, cases: &mut [Case]) -> Result<()> {
    let may_be_copied = |case: &Case| case.citation.may_be_quoted && case.read.is_empty();
    if !cases.iter().any(may_be_copied) {
        return Ok(());
    }
    let cited: HashSet<usize> = cases.iter().flat_map(|case| case.read.iter().copied()).collect();
    let texts: Vec<_> = cited.into_iter().map(|source| evidence.reading(source)).collect::<Result<_>>()?;
    for case in cases.iter_mut().filter(|case| may_be_copied(case)) {
        if texts.iter().any(|reading| reading.text.contains(case.target.name())) {
            case.role = Role::Mention;
        }
    }
    Ok(())
}

/// The figures of a sentence that none of the passages which it cites has.
fn missing_figures(evidence: &Evidence, together: &[Case]) -> Result<Vec<String>> {
    let stated = &together[0].citation.figures;
    let mut texts = Vec::new();
    for case in together.iter().filter(|_| !stated.is_empty()) {
        for &source in &case.read {
            let reading = evidence.reading(source)?;
            let cited = reading.at(&evidence.applicable(source, case.citation)?);
            texts.extend(cited.into_iter().map(|bytes| &reading.text[bytes]));
            texts.extend(evidence.source(source).title.as_deref());
        }
    }
    Ok(figures::missing(stated, texts.into_iter()))
}

fn echo(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_ECHO);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
