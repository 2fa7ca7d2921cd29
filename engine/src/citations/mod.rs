//! Receipts of what each session was shown, and the check of an answer's citations against them.

mod receipts;

pub use receipts::{CitationSettings, Origin, ReceiptUsage, Receipts, Shown};
