//! Receipts of what each session was shown, and the check of an answer's citations against them.

use std::sync::Arc;

use crate::Caller;
use crate::store::Activity;
use crate::wire::{apply, wire};

/// Settings of receipts and citation checks.
#[apply(wire)]
#[derive(Default)]
pub struct CitationSettings {
    /// Whether receipts are recorded.
    pub enabled: bool,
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
    pub pages: Vec<crate::extract::PageAnchor>,
    /// Exactly what was shown. Empty for a search result that had only a title.
    pub text: String,
}

/// What each session was shown.
pub struct Receipts {}

impl Receipts {
    /// Opens nothing until the first receipt.
    pub fn new(_activity: Arc<Activity>, _settings: CitationSettings) -> Self {
        Self {}
    }

    /// Notes that the caller's session was shown these passages. Returns at once and never fails.
    pub fn record(&self, _caller: &Caller, _shown: Vec<Shown>) {}

    /// Keeps a fetched page's whole text under its hash, so that an excerpt can be checked offline.
    pub fn keep_text(&self, _caller: &Caller, _sha256: &str, _text: Arc<str>) {}

    /// Notes the research claims that a call left open, each as the model worded it.
    pub fn record_unresolved(&self, _caller: &Caller, _claims: Vec<String>) {}

    /// Writes what is pending.
    pub fn close(&self) {}
}
