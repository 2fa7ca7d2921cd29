//! What each session was shown: recorded behind the call, read back by the check, and pruned.

mod queue;
mod read;
mod retention;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;

pub(super) use read::{Ledger, Passage, Source};
pub use retention::ReceiptUsage;

use self::queue::Queue;
use self::write::{Entry, Record};
use crate::extract::PageAnchor;
use crate::store::{Activity, now_ms};
use crate::wire::{apply, wire};
use crate::{Caller, Result};

/// Settings of receipts and citation checks.
#[apply(wire)]
#[derive(Default, Copy)]
pub struct CitationSettings {
    /// Whether receipts are recorded.
    pub enabled: bool,
    /// Days after its last use for which a session's receipts are kept. With none, they never expire.
    pub retention_days: Option<u32>,
    /// The size, in bytes, above which the oldest receipts go. With none, there is no limit.
    pub max_bytes: Option<i64>,
}

/// Where a passage's text came from.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum Origin {
    /// The knowledge base.
    Knowledge,
    /// An uploaded file.
    Attachment,
    /// A past session's log.
    Session,
    /// A page that we fetched ourselves.
    Fetched,
    /// Values picked from a JSON feed that we fetched ourselves.
    Feed,
    /// A search provider, whose text is never taken for the page's own.
    Provider,
}

impl Origin {
    /// Each origin with its name in the store.
    const STORED: [(Self, &str); 6] = [
        (Self::Knowledge, "knowledge"),
        (Self::Attachment, "attachment"),
        (Self::Session, "session"),
        (Self::Fetched, "fetched"),
        (Self::Feed, "feed"),
        (Self::Provider, "provider"),
    ];

    fn stored(self) -> &'static str {
        Self::STORED[self as usize].1
    }

    /// An origin that a later release added is trusted no further than a provider.
    fn from_stored(name: &str) -> Self {
        Self::STORED.iter().find(|(_, stored)| *stored == name).map_or(Self::Provider, |(origin, _)| *origin)
    }
}

/// One passage, as a tool showed it to the model.
#[derive(Debug, Clone)]
pub struct Shown {
    /// What identifies the source: a file's absolute path, a redacted URL, a knowledge-base path
    /// such as `url:…`, `attachment:<id>` or `session:<id>`.
    pub source: String,
    /// Other names that a citation may use: an attachment's file name, the URL before redirects.
    pub aliases: Vec<String>,
    /// The source's title.
    pub title: Option<String>,
    /// Where the text came from.
    pub origin: Origin,
    /// SHA-256 of the whole document's text.
    pub document_sha256: Option<String>,
    /// The line, counted from 1, on which `text` starts.
    pub start_line: u32,
    /// The pages that `text` lies on, with their first lines in the document. Empty without pages.
    pub pages: Vec<PageAnchor>,
    /// Exactly what was shown. Empty for a search result that had only a title.
    pub text: String,
}

/// What each session was shown.
pub struct Receipts {
    activity: Arc<Activity>,
    enabled: bool,
    queue: Queue,
}

impl Receipts {
    /// Opens nothing until the first receipt.
    pub fn new(activity: Arc<Activity>, settings: CitationSettings) -> Self {
        Self { queue: Queue::new(activity.clone(), settings), enabled: settings.enabled, activity }
    }

    /// Whether `record` would keep anything for this caller, who can otherwise skip building the passages.
    pub fn records_for(&self, caller: &Caller) -> bool {
        self.enabled && caller.session.is_some()
    }

    /// Notes that the caller's session was shown these passages. Returns at once and never fails.
    pub fn record(&self, caller: &Caller, shown: Vec<Shown>) {
        if self.records_for(caller) && !shown.is_empty() {
            self.push(caller, Record::Shown(shown));
        }
    }

    /// Keeps a fetched page's whole text under its hash, so that an excerpt can be checked offline.
    /// It does so with receipts switched off too, and for a caller with no session.
    pub fn keep_text(&self, caller: &Caller, sha256: &str, text: Arc<str>) {
        if let Ok(sha256) = hex::decode(sha256) {
            self.push(caller, Record::Page { sha256, text });
        }
    }

    /// Notes the research claims that a call left open, each as the model worded it.
    pub fn record_unresolved(&self, caller: &Caller, claims: Vec<String>) {
        self.record_claims(caller, claims, false);
    }

    /// Notes the claims that a call covered, which an earlier call may have left open.
    pub fn record_resolved(&self, caller: &Caller, claims: Vec<String>) {
        self.record_claims(caller, claims, true);
    }

    fn record_claims(&self, caller: &Caller, claims: Vec<String>, resolved: bool) {
        if self.records_for(caller) && !claims.is_empty() {
            self.push(caller, Record::Claims { claims, resolved });
        }
    }

    fn push(&self, caller: &Caller, record: Record) {
        self.queue.push(Entry { session: caller.session.clone().unwrap_or_default(), at: now_ms(), record });
    }

    /// Writes what is pending now, and says if that failed.
    pub fn flush(&self) -> Result<()> {
        self.queue.flush()
    }

    /// Writes what is pending, and ends the thread that writes.
    pub fn close(&self) {
        self.queue.close();
    }
}
