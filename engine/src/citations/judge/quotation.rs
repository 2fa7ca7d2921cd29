//! Looks for a quotation in the sources cited near it, and decides which citation answers for it.

use std::sync::LazyLock;

use regex::Regex;

use super::Case;
use super::evidence::{Evidence, Excerpt};
use crate::Result;
use crate::citations::find::{Claim, Quote, Role, Shape, Tie};
use crate::citations::nearest::{NEAR_MISS, nearest};
use crate::citations::receipts::Origin;
use crate::citations::report::{CitationFinding, CitationStatus};
use crate::text::quote::{Folded, Quotation, Rules};

/// The likeness below which a stretch shares no more with a quotation than chance would.
const CHANCE: f32 = 0.25;

/// An editor's insertion, such as `[the server]` or `[sic]`. One with a figure or a negation changes the sense.
static INSERTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[[^\]0-9]{1,40}\]").expect("a valid pattern"));

/// A quotation that a citation answers for, and how it fared.
#[derive(Clone)]
pub struct Attribution<'a> {
    pub quote: &'a Quote,
    pub finding: CitationFinding,
    pub excerpt: Option<Excerpt>,
    /// How like the quotation the excerpt is, from 0 to 1.
    likeness: f32,
}

struct Search<'a, 'r, 'e> {
    evidence: &'r Evidence<'e>,
    quote: &'a Quote,
    lead_in: &'r str,
    /// As written and, if it has insertions, without them.
    spellings: Vec<Quotation>,
}

/// Gives `quote` to the closest citations that bear it out or, failing that, to the one that is to blame.
pub fn attribute<'a>(evidence: &Evidence, cases: &mut [Case<'a>], quote: &'a Quote, lead_in: &str) -> Result<()> {
    let without = INSERTION.replace_all(&quote.words, |found: &regex::Captures| {
        if Quotation::negates(&found[0]) { found[0].to_owned() } else { "…".to_owned() }
    });
    let mut spellings = vec![Quotation::new(&quote.words)];
    spellings.extend((without != quote.words).then(|| Quotation::new(&without)));
    let search = Search { evidence, quote, lead_in, spellings };

    for candidates in &quote.candidates {
        let members: Vec<usize> = candidates
            .citations
            .iter()
            .copied()
            .filter(|&index| search.may_be_of(&cases[index], candidates.tie))
            .collect();
        if members.iter().any(|&index| search.is_title_of(&cases[index])) {
            return Ok(());
        }
        let mut found = Vec::new();
        for &index in &members {
            found.extend(search.exactly(&cases[index])?.map(|attribution| (index, attribution)));
        }
        let mut outcome: Vec<_> = found.extract_if(.., |(_, attribution)| attribution.holds()).collect();
        if outcome.is_empty() && quote.claim != Claim::Aside {
            outcome.extend(search.blame(cases, &members, found.into_iter().next(), candidates.tie)?);
        }
        if candidates.tie == Tie::Nearby {
            outcome.truncate(1);
        }
        if outcome.is_empty() {
            continue;
        }
        for (index, attribution) in outcome {
            let kept = &mut cases[index].attribution;
            if kept.as_ref().is_none_or(|kept| kept.holds() && !attribution.holds()) {
                *kept = Some(attribution);
            }
        }
        break;
    }
    Ok(())
}

impl Attribution<'_> {
    fn holds(&self) -> bool {
        matches!(self.finding.status(), CitationStatus::Quoted | CitationStatus::Retrieved)
    }
}

impl<'a> Search<'a, '_, '_> {
    fn outcome(&self, finding: CitationFinding, excerpt: Option<Excerpt>, likeness: f32) -> Attribution<'a> {
        Attribution { quote: self.quote, finding, excerpt, likeness }
    }

    /// Whether the answer plainly offers the quotation as the words of something this close to it.
    fn is_attributed(&self, tie: Tie) -> bool {
        self.quote.claim == Claim::Firm && (tie == Tie::Attached || (tie == Tie::Sentence && self.quote.is_reported))
    }

    fn may_be_of(&self, case: &Case, tie: Tie) -> bool {
        let is_name = case.target.shape != Shape::Words && !case.is_implied();
        match case.role {
            _ if !case.read.is_empty() => true,
            Role::Certain => true,
            Role::Possible => is_name && self.is_attributed(tie),
            Role::Mention => {
                is_name && self.is_attributed(tie) && self.quote.is_reported && !case.citation.may_be_quoted
            }
        }
    }

    fn is_title_of(&self, case: &Case) -> bool {
        let mut titles = case.named.sources.iter().filter_map(|&source| self.evidence.source(source).title.as_deref());
        let is_title = |title: &str| {
            Quotation::new(&self.quote.words).find_all(&Folded::new(title, Rules::Quotation)).next().is_some()
        };
        !self.quote.is_reported && titles.any(|title| title.len() >= self.quote.words.len() / 2 && is_title(title))
    }

    fn occurrences(&self, source: usize) -> Result<impl Iterator<Item = Excerpt>> {
        let folded = self.evidence.folded(source)?;
        let found = self.spellings.iter().flat_map(|spelling| spelling.find_all(folded));
        Ok(found.map(move |parts| Excerpt::marking(source, parts)))
    }

    /// The best occurrence of the exact words in what a citation names.
    fn exactly(&self, case: &Case) -> Result<Option<Attribution<'a>>> {
        let mut fault = None;
        for &source in &case.read {
            let (reading, place) = (self.evidence.reading(source)?, self.evidence.applicable(source, case.citation)?);
            for excerpt in self.occurrences(source)? {
                let span = excerpt.span();
                let finding = if !reading.lies_at(&span, &place) {
                    CitationFinding::QuoteElsewhere
                } else if self.spellings[0].drops_negation(&reading.text, span.start, self.lead_in) {
                    CitationFinding::NegationDropped
                } else if self.evidence.source(source).origin == Origin::Provider {
                    CitationFinding::ProviderText
                } else {
                    CitationFinding::QuoteMatches
                };
                let attribution = self.outcome(finding, Some(excerpt), 1.0);
                if attribution.holds() {
                    return Ok(Some(attribution));
                }
                fault.get_or_insert(attribution);
            }
        }
        Ok(fault)
    }

    /// The citation that fails by this quotation, if the answer can be held to it.
    /// `misplaced` is where the exact words are, if a member's source has them.
    fn blame(
        &self,
        cases: &[Case],
        members: &[usize],
        misplaced: Option<(usize, Attribution<'a>)>,
        tie: Tie,
    ) -> Result<Option<(usize, Attribution<'a>)>> {
        let is_firm = self.quote.claim == Claim::Firm;
        let is_cited = |index: usize| cases[index].role != Role::Mention || self.is_attributed(tie);
        if let Some((index, attribution)) = misplaced {
            let is_held = is_cited(index) && (tie == Tie::Attached || (tie == Tie::Sentence && is_firm));
            return Ok(is_held.then_some((index, attribution)));
        }
        let mut closest: Option<(usize, Attribution)> = None;
        for &index in members {
            let attribution = self.most_alike(&cases[index])?;
            if closest.as_ref().is_none_or(|(_, best)| attribution.likeness > best.likeness) {
                closest = Some((index, attribution));
            }
        }
        let Some((mut index, mut attribution)) = closest else { return Ok(None) };
        let is_near_miss = attribution.likeness >= NEAR_MISS;
        let unread = members.iter().copied().find(|&index| cases[index].read.is_empty());
        let is_held = match tie {
            Tie::Nearby => is_firm && self.quote.is_reported && unread.is_none() && is_cited(index),
            Tie::Sentence | Tie::Attached => is_firm && is_cited(index),
        };
        if !is_held && !is_near_miss {
            return Ok(None);
        }
        // A source with no receipts may well be the one that has these words.
        if let Some(unread) = unread.filter(|_| !is_near_miss) {
            (index, attribution) = (unread, self.outcome(CitationFinding::NeverRead, None, 0.0));
        }
        if let Some(excerpt) = self.in_another_source()? {
            if !is_held || tie == Tie::Nearby {
                return Ok(None);
            }
            attribution = self.outcome(CitationFinding::QuoteInOtherSource, Some(excerpt), 1.0);
        }
        Ok(Some((index, attribution)))
    }

    /// The words most like the quotation in what a citation names or, with none, the cited place itself.
    fn most_alike(&self, case: &Case) -> Result<Attribution<'a>> {
        let mut best = self.outcome(CitationFinding::QuoteDiffers, None, 0.0);
        for &source in &case.read {
            let like = nearest(self.evidence.folded(source)?, &self.quote.words);
            if let Some(like) = like.filter(|like| like.share > best.likeness.max(CHANCE)) {
                (best.excerpt, best.likeness) = (Some(Excerpt::marking(source, vec![like.range])), like.share);
            }
        }
        if best.excerpt.is_none() && !case.read.is_empty() {
            best.excerpt = self.evidence.place(&case.read, case.citation, &self.quote.words)?.1;
        }
        Ok(best)
    }

    fn in_another_source(&self) -> Result<Option<Excerpt>> {
        for source in self.evidence.likely_sources() {
            if let Some(excerpt) = self.occurrences(source)?.next() {
                return Ok(Some(excerpt));
            }
        }
        Ok(None)
    }
}
