//! Receipts of what each session was shown, and the check of an answer's citations against them.
//!
//! [`find_citations`] reads an answer. The catalog turns the names that it found into sources with
//! receipts, and the judge compares quotations and places with what was shown of those. No model and no
//! network is involved, and a verdict says only what a source says, never whether that is true.

mod catalog;
mod check;
mod figures;
pub mod find;
mod judge;
mod nearest;
mod outside;
mod reading;
mod receipts;
mod report;
#[cfg(test)]
mod tests;

pub use check::{AnswerToCheck, Checker, MAX_ANSWER_BYTES};
pub use find::find_citations;
pub use receipts::{CitationSettings, Origin, ReceiptUsage, Receipts, Shown};
pub use report::{
    AuditedAnswer, CheckedCitation, CitationAudit, CitationCheck, CitationFinding, CitationStatus, CitationTally,
    StoredPassage,
};
