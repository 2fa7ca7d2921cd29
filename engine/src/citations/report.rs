//! What a check says. The wording for people is the plugin's; here each outcome has a name.

use super::Origin;
use crate::wire::{apply, wire};

/// The verdict on one citation.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum CitationStatus {
    /// The session read this source, and the quotation is at the cited place.
    Quoted,
    /// The session read the cited place. Nothing is quoted, or the quotation could not be compared.
    Retrieved,
    /// The quotation is not there, or the cited place was never shown.
    Mismatch,
    /// No tool showed the session this source's text.
    Unretrieved,
}

/// Why a citation has its status.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum CitationFinding {
    /// The quotation is at the cited place.
    QuoteMatches,
    /// The cited place was shown, and nothing is quoted.
    PlaceRead,
    /// Only a search provider's text was shown.
    ProviderText,
    /// A tool that leaves no receipts read it.
    ReadByHost,
    /// The user supplied it.
    SuppliedByUser,
    /// One of our tools showed it, but its receipts were deleted, have expired or were switched off.
    ReceiptsGone,
    /// The quotation is not in what was shown.
    QuoteDiffers,
    /// The quotation is in this source, but not at the cited place.
    QuoteElsewhere,
    /// The quotation is in another source.
    QuoteInOtherSource,
    /// The quotation starts just after a negation, which the answer leaves out.
    NegationDropped,
    /// The cited lines or pages were never shown.
    PlaceNotShown,
    /// The source was a search result with a title and no text.
    TitleOnly,
    /// Nothing of the source was shown.
    NeverRead,
}

impl CitationFinding {
    /// The status that follows from it.
    pub fn status(self) -> CitationStatus {
        use CitationFinding::*;
        match self {
            QuoteMatches => CitationStatus::Quoted,
            PlaceRead | ProviderText | ReadByHost | SuppliedByUser | ReceiptsGone => CitationStatus::Retrieved,
            QuoteDiffers | QuoteElsewhere | QuoteInOtherSource | NegationDropped | PlaceNotShown => {
                CitationStatus::Mismatch
            }
            TitleOnly | NeverRead => CitationStatus::Unretrieved,
        }
    }
}

/// Part of what a session was shown, as it was shown.
#[apply(wire)]
pub struct StoredPassage {
    /// A path, an attachment's name or a URL.
    pub source: String,
    /// The source's title.
    pub title: Option<String>,
    /// Where the text came from.
    pub origin: Origin,
    /// When it was first shown, in epoch milliseconds.
    pub shown_at: i64,
    /// SHA-256 of the whole document's text at that time.
    pub sha256: Option<String>,
    /// The first line of the marked words or, with none, of `text`. Absent for the web, whose lines nobody sees.
    pub start_line: Option<u32>,
    /// Their last line.
    pub end_line: Option<u32>,
    /// The page, slide or sheet on which they start.
    pub page: Option<u32>,
    /// The marked words with some of what surrounds them.
    pub text: String,
    /// The quotation, or the words most like it, as `[start, end]` in UTF-16 code units of `text`.
    pub marks: Vec<[u32; 2]>,
}

/// One citation with its verdict.
#[apply(wire)]
pub struct CheckedCitation {
    /// The source and place that the answer names.
    pub citation: String,
    /// The verdict.
    pub status: CitationStatus,
    /// Why.
    pub finding: CitationFinding,
    /// False when the source was read without a receipt, so that there was no text to compare.
    pub compared: bool,
    /// The sentence or block quote that it supports.
    pub sentence: String,
    /// The words that the answer attributes to it.
    pub quotation: Option<String>,
    /// The passage that bears the citation out.
    pub passage: Option<StoredPassage>,
    /// For a citation that fails, the closest passage that was really shown.
    pub nearest: Option<StoredPassage>,
    /// Numbers in the sentence that the cited passages lack.
    pub missing_figures: Option<Vec<String>>,
    /// True when the source has changed, or gone, since it was read. The verdict stands.
    pub changed: Option<bool>,
}

/// Counts of an answer's citations, or a session's.
#[apply(wire)]
#[derive(Copy, Default, PartialEq, Eq)]
pub struct CitationTally {
    /// Distinct sources cited.
    pub sources: u32,
    /// Citations that are `quoted`.
    pub quoted: u32,
    /// Citations that are `retrieved`.
    pub retrieved: u32,
    /// Citations that are `mismatch`.
    pub mismatch: u32,
    /// Citations that are `unretrieved`.
    pub unretrieved: u32,
}

impl CitationTally {
    pub(super) fn new<'a>(citations: impl IntoIterator<Item = &'a CheckedCitation>, sources: usize) -> Self {
        let mut tally = Self { sources: sources as u32, ..Self::default() };
        for citation in citations {
            *match citation.status {
                CitationStatus::Quoted => &mut tally.quoted,
                CitationStatus::Retrieved => &mut tally.retrieved,
                CitationStatus::Mismatch => &mut tally.mismatch,
                CitationStatus::Unretrieved => &mut tally.unretrieved,
            } += 1;
        }
        tally
    }
}

/// The check of one answer.
#[apply(wire)]
#[derive(Default)]
pub struct CitationCheck {
    /// In the order in which they stand.
    pub citations: Vec<CheckedCitation>,
    /// Their counts.
    pub tally: CitationTally,
    /// The claims that research left open in this answer's turn.
    pub unresolved_claims: Vec<String>,
    /// Whether the answer was too long, or had too many citations, for all of it to be checked.
    pub truncated: bool,
}

/// One answer of an audited session.
#[apply(wire)]
pub struct AuditedAnswer {
    /// The turn, counted from 1.
    pub turn: u32,
    /// When it was given, in epoch milliseconds.
    pub time: Option<i64>,
    /// What the user had last sent.
    pub question: String,
    /// The answer as written.
    pub answer: String,
    /// Its check.
    #[serde(flatten)]
    pub check: CitationCheck,
}

/// The check of a whole session.
#[apply(wire)]
pub struct CitationAudit {
    /// The session's id.
    pub session: String,
    /// Its title.
    pub title: Option<String>,
    /// The answers that cite something or leave a claim open, in order.
    pub answers: Vec<AuditedAnswer>,
    /// Counts over all of them.
    pub tally: CitationTally,
    /// What may be missing from the log, and why.
    pub warnings: Vec<String>,
}
