//! Frees space. Unless the user sets a limit, only bytes that no record refers to are removed.
//!
//! Nothing here asks whether a session still exists: one that seems absent may only be out of sight.

use rusqlite::Transaction;
use rustc_hash::FxHashSet;

use super::Attachments;
use super::notes::AttachmentPreferences;
use super::objects::listed_objects;
use super::records;
use crate::knowledge::Knowledge;
use crate::store::now_ms;
use crate::wire::{apply, wire};
use crate::{Call, Result};

const LAST_CLEANUP: &str = "last clean-up";
const HOUR_MS: f64 = 60.0 * 60.0 * 1000.0;

/// How much is stored.
#[apply(wire)]
pub struct StorageTotals {
    /// Uploads whose bytes are stored.
    pub files: u64,
    /// The size of their bytes, each distinct content counted once.
    pub bytes: u64,
    /// The size of the text that was extracted from them.
    pub text_bytes: u64,
    /// When clean-up last ran, in epoch milliseconds.
    pub cleaned_at: Option<i64>,
}

/// What one clean-up did.
#[apply(wire)]
#[derive(Default, PartialEq)]
pub struct CleanupReport {
    /// Objects removed.
    pub removed: u64,
    /// Bytes freed.
    pub freed_bytes: u64,
}

/// Unlists the objects that nothing refers to, then those that the user's limits rule out.
fn unlist(transaction: &Transaction, rules: &AttachmentPreferences, knowledge: &Knowledge) -> Result<()> {
    transaction.execute("DELETE FROM objects WHERE sha256 NOT IN (SELECT sha256 FROM attachments)", [])?;
    let oldest_kept = match rules.max_age_days {
        Some(days) if days > 0.0 => now_ms().saturating_sub((days * 24.0 * HOUR_MS) as i64),
        _ => i64::MIN,
    };
    let cap = rules.max_cache_bytes.filter(|&bytes| bytes > 0).map_or(i64::MAX, |bytes| bytes as i64);
    let mut total: i64 = transaction.query_row("SELECT coalesce(sum(size), 0) FROM objects", [], |row| row.get(0))?;
    let mut removable = transaction.prepare(
        "SELECT sha256, size, used_at FROM objects
         WHERE sha256 NOT IN (SELECT sha256 FROM attachments WHERE state != 'sent')
         ORDER BY used_at",
    )?;
    let removable = removable.query_map([], |row| row.try_into())?.collect::<Result<Vec<(String, i64, i64)>, _>>()?;
    for (sha256, size, used_at) in removable {
        if used_at >= oldest_kept && total <= cap {
            break;
        }
        let uploads = records::select(transaction, "sha256 = ?1", [&sha256])?;
        let held = uploads.iter().map(|upload| knowledge.holds(&upload.attachment.source()));
        if !held.collect::<Result<Vec<_>>>()?.contains(&true) {
            transaction.execute("DELETE FROM objects WHERE sha256 = ?1", [sha256])?;
            total -= size;
        }
    }
    Ok(())
}

impl Attachments {
    /// How much is stored.
    pub fn totals(&self) -> Result<StorageTotals> {
        let (files, bytes): (i64, i64) = self.activity.read(|db| {
            let totals = "SELECT (SELECT count(*) FROM attachments JOIN objects USING (sha256)),
                                 (SELECT coalesce(sum(size), 0) FROM objects)";
            Ok(db.query_row(totals, [], |row| row.try_into())?)
        })?;
        let cleaned_at = self.note(LAST_CLEANUP)?;
        Ok(StorageTotals { files: files as u64, bytes: bytes as u64, text_bytes: self.texts.size(), cleaned_at })
    }

    /// Cleans up now. Files that are on a rail, queued or in the knowledge base are never removed.
    pub fn clean_up(&self, call: &Call) -> Result<CleanupReport> {
        let rules = self.preferences()?;
        let mut report = CleanupReport::default();
        let listed = self.activity.write(|transaction| {
            unlist(transaction, &rules, &self.knowledge)?;
            Ok(listed_objects(transaction)?.into_iter().map(|(sha256, _)| sha256).collect::<FxHashSet<_>>())
        })?;
        let mut failure = None;
        for sha256 in self.objects.on_disk().iter().filter(|sha256| !listed.contains(*sha256)) {
            call.check()?;
            let size = self.objects.path(sha256).metadata().map_or(0, |facts| facts.len());
            match self.delete_bytes(sha256) {
                Ok(()) => {
                    report = CleanupReport { removed: report.removed + 1, freed_bytes: report.freed_bytes + size }
                }
                Err(error) => failure = Some(error),
            }
        }
        report.freed_bytes += self.sweep_incoming()?;
        self.texts.retain(|sha256| listed.contains(sha256));
        self.save_note(LAST_CLEANUP, &now_ms())?;
        failure.map_or(Ok(report), Err)
    }

    /// The upkeep that runs unasked: imports dsh-file-fix's store, and cleans up if that is due.
    /// It creates no store where there is none.
    pub fn maintain(&self, call: &Call) -> Result<Option<CleanupReport>> {
        self.import_file_fix(call)?;
        if !self.objects.exist() {
            return Ok(None);
        }
        let hours = self.preferences()?.gc_interval_hours.unwrap_or_default();
        let last: i64 = self.note(LAST_CLEANUP)?.unwrap_or_default();
        if hours > 0.0 && (now_ms() - last) as f64 >= hours * HOUR_MS {
            return self.clean_up(call).map(Some);
        }
        self.sweep_incoming().map(|_| None)
    }

    fn sweep_incoming(&self) -> Result<u64> {
        self.activity.write(|transaction| Ok(self.objects.sweep_incoming(transaction)))
    }

    /// Deletes an unlisted object and its text.
    pub(super) fn delete_bytes(&self, sha256: &str) -> Result<()> {
        self.activity.write(|transaction| self.objects.delete_unlisted(transaction, sha256))?;
        self.texts.forget(sha256);
        Ok(())
    }
}
