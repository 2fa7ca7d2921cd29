//! What an import says of each file.

use crate::wire::{apply, wire};

/// What became of one file, clip or experience.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum KbStatus {
    /// It is new.
    Added,
    /// Its text changed.
    Updated,
    /// Its text is as it was.
    Unchanged,
    /// It left the knowledge base.
    Removed,
    /// It was passed over on purpose.
    Skipped,
    /// It could not be read.
    Failed,
}

/// The outcome for one file, clip or experience.
#[apply(wire)]
pub struct KbFileReport {
    /// As the caller sees it.
    pub path: String,
    /// What became of it.
    pub status: KbStatus,
    /// How many chunks it has now.
    pub chunks: u32,
    /// Its title, if it was read.
    pub title: Option<String>,
    /// Why it was removed, skipped or not read.
    pub reason: Option<String>,
    /// The encoding that it was decoded from, if it was read.
    pub encoding: Option<String>,
    /// What could not be read of it.
    pub warnings: Option<Vec<String>>,
}

impl KbFileReport {
    pub(super) fn new(path: String, status: KbStatus, chunks: u32) -> Self {
        Self { path, status, chunks, title: None, reason: None, encoding: None, warnings: None }
    }

    pub(super) fn because(path: String, status: KbStatus, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::new(path, status, 0) }
    }
}

/// The outcome of an import: how many files have each status, and each of them.
#[apply(wire)]
#[allow(missing_docs, reason = "each count is named after its status")]
pub struct KbAddResult {
    pub added: u32,
    pub updated: u32,
    pub unchanged: u32,
    pub removed: u32,
    pub skipped: u32,
    pub failed: u32,
    /// In the order of their paths. A folder that was passed over is one entry. Of more than 20,000, those that were
    /// read without a warning are only counted.
    pub files: Vec<KbFileReport>,
}

impl KbAddResult {
    /// A longer list would hold up the caller's event loop.
    const MOST_LISTED: usize = 20_000;

    /// Counts and sorts.
    pub fn of(files: Vec<KbFileReport>) -> Self {
        let count = |status| files.iter().filter(|file| file.status == status).count() as u32;
        let mut result = Self {
            added: count(KbStatus::Added),
            updated: count(KbStatus::Updated),
            unchanged: count(KbStatus::Unchanged),
            removed: count(KbStatus::Removed),
            skipped: count(KbStatus::Skipped),
            failed: count(KbStatus::Failed),
            files,
        };
        if result.files.len() > Self::MOST_LISTED {
            result.files.retain(|file| file.reason.is_some() || file.warnings.is_some());
        }
        result.files.sort_by(|a, b| a.path.cmp(&b.path));
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_long_report_keeps_its_counts_and_its_troubles() {
        let added = (0..KbAddResult::MOST_LISTED).map(|n| KbFileReport::new(n.to_string(), KbStatus::Added, 1));
        let failed = KbFileReport::because("a.pdf".into(), KbStatus::Failed, "locked");
        let result = KbAddResult::of(added.chain([failed]).collect());
        assert_eq!((result.added, result.failed, result.files.len()), (20_000, 1, 1));
        assert_eq!(result.files[0].path, "a.pdf");
    }
}
