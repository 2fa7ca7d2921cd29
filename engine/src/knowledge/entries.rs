//! Documents by source, for the other parts: clips and attachments go in here, and any text comes out.

use super::disk::Freshness;
use super::draft::Draft;
use super::record::Record;
use super::{KbFileReport, KbKind, Knowledge, body, index};
use crate::extract::{Document, NO_TEXT_LAYER};
use crate::{Call, Result};

/// A document that is no file of the workspace.
#[derive(Debug, Clone)]
pub struct Entry {
    /// `url:…`, `attachment:…` or `session:…`. It is also the path that callers see.
    pub source: String,
    /// What it is.
    pub kind: KbKind,
    /// The title to use if the document gives itself none.
    pub name: String,
    /// Its text and pages.
    pub document: Document,
    /// When it was saved, in milliseconds since the Unix epoch. `None` means now.
    pub saved_at: Option<i64>,
}

impl Knowledge {
    /// Stores an entry in place of any with its source, even one that was removed.
    pub fn put(&self, entry: Entry, call: &Call) -> Result<KbFileReport> {
        Ok(self.put_all(vec![entry], call)?.remove(0))
    }

    /// Stores entries, whose sources differ, in one transaction.
    pub fn put_all(&self, entries: Vec<Entry>, call: &Call) -> Result<Vec<KbFileReport>> {
        let draft = |Entry { source, kind, name, document, saved_at }| {
            call.check()?;
            let draft = Draft::new(source, kind, &name, document, self.chunking())?;
            if draft.chunks.is_empty() {
                return Err(NO_TEXT_LAYER.error(format!("{name} has no text to add.")));
            }
            Ok(Draft { updated_at: saved_at.unwrap_or(draft.updated_at), ..draft })
        };
        let drafts = entries.into_iter().map(draft).collect::<Result<Vec<_>>>()?;
        self.edit(&call.cancel, |edit| drafts.into_iter().map(|draft| edit.save_reported(draft)).collect())
    }

    /// The entry stored under `source`, unless it was removed. A file's is as it was last indexed.
    pub fn entry(&self, source: &str) -> Result<Option<Entry>> {
        self.database.read(|connection| {
            let Some(record) = Record::with_source(connection, source)?.filter(|record| !record.removed) else {
                return Ok(None);
            };
            let document = record.document(connection)?;
            let Record { source, kind, title: name, updated_at, .. } = record;
            Ok(Some(Entry { source, kind, name, document, saved_at: Some(updated_at) }))
        })
    }

    /// Whether a document is stored under `source` and not removed.
    pub fn holds(&self, source: &str) -> Result<bool> {
        Ok(self.live_record(source)?.is_some())
    }

    /// The SHA-256 of the text that `source` has now. A file that has changed is read; one that is gone has none.
    pub fn current_sha256(&self, source: &str, call: &Call) -> Result<Option<String>> {
        let Some(record) = self.live_record(source)? else { return Ok(None) };
        Ok(match self.freshness(&record, call)? {
            Freshness::Current | Freshness::Touched(_) => Some(hex::encode(record.sha256)),
            Freshness::Changed(draft) => Some(hex::encode(draft.sha256)),
            Freshness::Missing | Freshness::Refused(_) => None,
        })
    }

    /// Up to `max_bytes` from the start of a document's stored text. Empty if there is no such document.
    pub fn text(&self, id: i64, max_bytes: usize) -> Result<String> {
        self.database.read(|connection| match Record::with_id(connection, id)? {
            Some(record) => body::read(connection, id, 0..max_bytes.min(record.bytes as usize)),
            None => Ok(String::new()),
        })
    }

    /// A number that changes whenever a document is added, changed or removed, by any process.
    pub fn revision(&self) -> Result<i64> {
        self.database.read(index::revision)
    }

    fn live_record(&self, source: &str) -> Result<Option<Record>> {
        if !self.exists() {
            return Ok(None);
        }
        Ok(self.database.read(|connection| Record::with_source(connection, source))?.filter(|record| !record.removed))
    }
}
