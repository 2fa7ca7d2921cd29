//! Puts a batch of receipts into the tables.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};
use zstd::bulk::Compressor;

use super::Shown;
use crate::{Code, Error, Result};

/// What a row and its keys take, roughly, in bytes.
const ROW_BYTES: usize = 200;

pub(super) struct Entry {
    pub session: String,
    /// Epoch milliseconds.
    pub at: i64,
    pub record: Record,
}

pub(super) enum Record {
    Shown(Vec<Shown>),
    Page { sha256: Vec<u8>, text: Arc<str> },
    Claims { claims: Vec<String>, resolved: bool },
}

impl Entry {
    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        match &self.record {
            Record::Shown(shown) => shown.iter().map(|one| ROW_BYTES + one.text.len()).sum(),
            Record::Page { text, .. } => ROW_BYTES + text.len(),
            Record::Claims { claims, .. } => claims.iter().map(|claim| ROW_BYTES + claim.len()).sum(),
        }
    }
}

pub(super) fn write_entries(connection: &Connection, entries: &[Entry]) -> Result<()> {
    let mut writer = Writer { connection, compressor: Compressor::new(1).map_err(internal)? };
    for same_session in entries.chunk_by(|a, b| a.session == b.session) {
        let session = writer.session(&same_session[same_session.len() - 1])?;
        for entry in same_session {
            writer.entry(session, entry)?;
        }
    }
    Ok(())
}

struct Writer<'a> {
    connection: &'a Connection,
    compressor: Compressor<'static>,
}

impl Writer<'_> {
    fn session(&self, latest: &Entry) -> Result<i64> {
        let sql = "INSERT INTO receipt_sessions (name, used_at) VALUES (?1, ?2)
            ON CONFLICT DO UPDATE SET used_at = max(used_at, ?2) RETURNING id";
        Ok(self.connection.prepare_cached(sql)?.query_row(params![latest.session, latest.at], |row| row.get(0))?)
    }

    fn entry(&mut self, session: i64, Entry { at, record, .. }: &Entry) -> Result<()> {
        match record {
            Record::Shown(shown) => shown.iter().try_for_each(|one| self.receipt(session, *at, one)),
            Record::Page { sha256, text } => {
                let text = self.text(sha256, text)?;
                self.run("INSERT OR REPLACE INTO kept_pages VALUES (?1, ?2, ?3)", params![session, text, at])
            }
            Record::Claims { claims, resolved } => claims.iter().try_for_each(|claim| {
                let sql = "INSERT INTO research_claims (session, claim, resolved, noted_at) VALUES (?1, ?2, ?3, ?4)";
                self.run(sql, params![session, claim, resolved, at])
            }),
        }
    }

    fn receipt(&mut self, session: i64, at: i64, shown: &Shown) -> Result<()> {
        let source = self.source(session, at, shown)?;
        if shown.text.trim().is_empty() {
            return Ok(());
        }
        let text = self.text(&Sha256::digest(&shown.text), &shown.text)?;
        let pages = (!shown.pages.is_empty()).then(|| serde_json::to_string(&shown.pages)).transpose();
        let row = params![source, shown.start_line.max(1), text, pages.map_err(internal)?, at];
        self.run("INSERT OR IGNORE INTO receipts VALUES (?1, ?2, ?3, ?4, ?5)", row)
    }

    fn source(&self, session: i64, at: i64, shown: &Shown) -> Result<i64> {
        let (origin, sha256) = (shown.origin.stored(), shown.document_sha256.as_deref().unwrap_or_default());
        let aliases = serde_json::to_string(&shown.aliases).map_err(internal)?;
        let sql = "SELECT id, aliases FROM receipt_sources
            WHERE session = ?1 AND source = ?2 AND origin = ?3 AND document_sha256 = ?4";
        let mut find = self.connection.prepare_cached(sql)?;
        let key = params![session, shown.source, origin, sha256];
        let Some((id, known)) = find.query_row(key, |row| <(i64, String)>::try_from(row)).optional()? else {
            let row = params![session, shown.source, origin, sha256, shown.title, aliases, at];
            self.run("INSERT INTO receipt_sources VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)", row)?;
            return Ok(self.connection.last_insert_rowid());
        };
        if known != aliases {
            let sql = "UPDATE receipt_sources SET aliases = (SELECT json_group_array(value) FROM
                (SELECT value FROM json_each(?2) UNION SELECT value FROM json_each(?3))) WHERE id = ?1";
            self.run(sql, params![id, known, aliases])?;
        }
        Ok(id)
    }

    fn text(&mut self, sha256: &[u8], text: &str) -> Result<i64> {
        let mut find = self.connection.prepare_cached("SELECT id FROM receipt_texts WHERE sha256 = ?1")?;
        if let Some(id) = find.query_row([sha256], |row| row.get(0)).optional()? {
            return Ok(id);
        }
        let compressed = self.compressor.compress(text.as_bytes()).map_err(internal)?;
        self.run("INSERT INTO receipt_texts VALUES (NULL, ?1, ?2)", params![sha256, compressed])?;
        Ok(self.connection.last_insert_rowid())
    }

    fn run(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }
}

fn internal(error: impl std::fmt::Display) -> Error {
    Code::INTERNAL.error(format!("a receipt could not be encoded: {error}."))
}
