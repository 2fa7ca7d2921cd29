//! Keeps receipts within their age and size, and deletes them when the user asks.
//!
//! A session's receipts go together, because a missing one would look like a source never read.

use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension};

use super::{CitationSettings, Receipts};
use crate::Result;
use crate::store::now_ms;
use crate::wire::{apply, wire};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const PRUNE_EVERY: Duration = Duration::from_secs(60 * 60);

/// How much is kept.
#[apply(wire)]
#[derive(PartialEq, Eq)]
pub struct ReceiptUsage {
    /// Sessions that have receipts.
    pub sessions: u32,
    /// Passages shown.
    pub receipts: u32,
    /// Whole web pages.
    pub pages: u32,
    /// Bytes that all of it takes, roughly.
    pub bytes: i64,
}

/// Decides when to prune: on the first write, hourly, and whenever a tenth of the limit has been added.
pub(super) struct Pruner {
    settings: CitationSettings,
    last: Option<Instant>,
    added: i64,
}

impl Pruner {
    pub fn new(settings: CitationSettings) -> Self {
        Self { settings, last: None, added: 0 }
    }

    pub fn after_writing(&mut self, connection: &Connection, bytes: usize) -> Result<()> {
        self.added += bytes as i64;
        let has_grown = self.settings.max_bytes.is_some_and(|most| self.added > most / 10);
        if !has_grown && self.last.is_some_and(|last| last.elapsed() < PRUNE_EVERY) {
            return Ok(());
        }
        (self.last, self.added) = (Some(Instant::now()), 0);
        if let Some(days) = self.settings.retention_days {
            expire(connection, now_ms() - i64::from(days) * DAY_MS)?;
        }
        self.settings.max_bytes.map_or(Ok(()), |most| shrink(connection, most))
    }
}

fn expire(connection: &Connection, oldest: i64) -> Result<()> {
    let sessions = connection.execute("DELETE FROM receipt_sessions WHERE used_at < ?1", [oldest])?;
    let pages = connection.execute("DELETE FROM kept_pages WHERE kept_at < ?1", [oldest])?;
    if sessions + pages > 0 { drop_unused_texts(connection) } else { Ok(()) }
}

/// Drops the least recently used sessions, and then the older half of the last one, until `most` bytes are left.
fn shrink(connection: &Connection, most: i64) -> Result<()> {
    let sql = "SELECT page_size * (page_count - freelist_count)
        FROM pragma_page_size, pragma_page_count, pragma_freelist_count";
    if connection.query_row(sql, [], |row| row.get::<_, i64>(0))? <= most {
        return Ok(());
    }
    loop {
        let ReceiptUsage { bytes, .. } = usage(connection)?;
        if bytes <= most {
            return Ok(());
        }
        let sql = "DELETE FROM receipt_sessions WHERE id IN (SELECT id FROM receipt_sessions ORDER BY used_at, id
            LIMIT (SELECT min(count(*) - 1, count(*) / 10 + 1) FROM receipt_sessions))";
        if connection.execute(sql, [])? == 0 && !halve(connection)? {
            return Ok(());
        }
        drop_unused_texts(connection)?;
    }
}

/// Drops the older half of the pages or, with none left, of the receipts. Says whether anything went.
fn halve(connection: &Connection) -> Result<bool> {
    let sql = "DELETE FROM kept_pages WHERE (session, text) IN
        (SELECT session, text FROM kept_pages ORDER BY kept_at LIMIT (SELECT (count(*) + 1) / 2 FROM kept_pages))";
    if connection.execute(sql, [])? > 0 {
        return Ok(true);
    }
    let sql = "SELECT shown_at FROM receipts ORDER BY shown_at LIMIT 1 OFFSET (SELECT count(*) / 2 FROM receipts)";
    let middle = connection.query_row(sql, [], |row| row.get(0)).optional()?.unwrap_or(i64::MAX);
    let receipts = connection.execute("DELETE FROM receipts WHERE shown_at <= ?1", [middle])?;
    let sql = "DELETE FROM receipt_sources WHERE first_shown_at <= ?1 AND id NOT IN (SELECT source FROM receipts)";
    let sources = connection.execute(sql, [middle])?;
    let sql = "UPDATE receipt_sources SET first_shown_at = (SELECT min(shown_at) FROM receipts WHERE source = id)
        WHERE first_shown_at <= ?1";
    connection.execute(sql, [middle])?;
    Ok(receipts + sources > 0)
}

fn drop_unused_texts(connection: &Connection) -> Result<()> {
    let sql = "DELETE FROM receipt_texts WHERE id NOT IN (SELECT text FROM receipts UNION SELECT text FROM kept_pages)";
    connection.execute(sql, [])?;
    Ok(())
}

fn usage(connection: &Connection) -> Result<ReceiptUsage> {
    let sql = "SELECT (SELECT count(*) FROM receipt_sessions WHERE name <> ''), (SELECT count(*) FROM receipts),
        (SELECT count(DISTINCT text) FROM kept_pages),
        (SELECT coalesce(sum(length(zstd) + 90), 0) FROM receipt_texts) + (SELECT count(*) * 30 FROM receipts)
          + (SELECT coalesce(sum(octet_length(source) * 2 + octet_length(aliases) + 200), 0) FROM receipt_sources)";
    Ok(connection.query_row(sql, [], |row| {
        Ok(ReceiptUsage { sessions: row.get(0)?, receipts: row.get(1)?, pages: row.get(2)?, bytes: row.get(3)? })
    })?)
}

impl Receipts {
    /// How much is kept now.
    pub fn usage(&self) -> Result<ReceiptUsage> {
        self.flush()?;
        self.activity.read(usage)
    }

    /// Deletes the receipts, pages and claims of one session, or of all, and gives how much went.
    /// The text is overwritten and the space returned to the file system.
    pub fn delete(&self, session: Option<&str>) -> Result<ReceiptUsage> {
        // What cannot be written on a full disk must not stand in the way of making room.
        let _ = self.flush();
        self.activity.with_writer(|connection| {
            connection.pragma_update(None, "secure_delete", true)?;
            let deleted = delete(connection, session);
            connection.pragma_update(None, "secure_delete", false)?;
            connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
            connection.pragma(None, "wal_checkpoint", "TRUNCATE", |_| Ok(()))?;
            deleted
        })
    }
}

fn delete(connection: &mut Connection, session: Option<&str>) -> Result<ReceiptUsage> {
    let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
    let before = usage(&transaction)?;
    transaction.execute("DELETE FROM receipt_sessions WHERE ?1 IS NULL OR name = ?1", [session])?;
    drop_unused_texts(&transaction)?;
    let after = usage(&transaction)?;
    transaction.commit()?;
    Ok(ReceiptUsage {
        sessions: before.sessions - after.sessions,
        receipts: before.receipts - after.receipts,
        pages: before.pages - after.pages,
        bytes: before.bytes - after.bytes,
    })
}
