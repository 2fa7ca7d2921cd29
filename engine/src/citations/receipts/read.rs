//! Reads receipts back: those of a session and its ancestors, and a kept page by its hash.

use std::cell::RefCell;

use rusqlite::{Connection, params};
use zstd::bulk::Decompressor;

use super::{Origin, Receipts};
use crate::extract::PageAnchor;
use crate::{Caller, Code, Error, Result};

/// The fewest hex digits that may stand for a hash.
const SHORTEST_HASH: usize = 8;

/// One version of a source, as a session and its ancestors met it.
#[derive(Debug)]
pub struct Source {
    pub source: String,
    pub aliases: Vec<String>,
    pub title: Option<String>,
    pub origin: Origin,
    pub document_sha256: Option<String>,
    pub first_shown_at: i64,
    /// Its row in each session of the lineage, and when the lineage left that session.
    rows: Vec<(i64, i64)>,
}

/// A passage that was shown.
#[derive(Debug, Clone)]
pub struct Passage {
    pub start_line: u32,
    pub text: String,
    pub pages: Vec<PageAnchor>,
    pub shown_at: i64,
}

/// What a research call made of a claim.
struct Claim {
    text: String,
    resolved: bool,
    noted_at: i64,
}

/// One snapshot of all that a session, and each ancestor up to the fork, was shown.
pub struct Ledger<'a> {
    connection: &'a Connection,
    decompressor: RefCell<Decompressor<'static>>,
    /// Oldest first.
    pub sources: Vec<Source>,
    claims: Vec<Claim>,
    /// For each session, oldest first: when the lineage left it, and when its first kept receipt was made.
    spans: Vec<(i64, Option<i64>)>,
}

impl Receipts {
    /// Writes what is pending, then lends `work` the caller's ledger.
    pub(in crate::citations) fn with_ledger<T>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Ledger) -> Result<T>,
    ) -> Result<T> {
        self.flush()?;
        let lineage = self.activity.lineage(caller)?;
        self.activity.read(|connection| {
            let decompressor = RefCell::new(Decompressor::new().map_err(damaged)?);
            let mut ledger = Ledger { connection, decompressor, sources: vec![], claims: vec![], spans: vec![] };
            for ancestor in lineage.iter().rev() {
                ledger.add_session(&ancestor.session, ancestor.until.unwrap_or(i64::MAX))?;
            }
            work(&ledger)
        })
    }

    /// The kept page, or passage, whose SHA-256 is `hash` or starts with it.
    pub fn stored_text(&self, hash: &str) -> Result<String> {
        let digits = hash.trim().trim_start_matches("sha256:");
        let bound = |fill: &str| hex::decode(format!("{digits}{}", fill.repeat(64usize.saturating_sub(digits.len()))));
        let (Ok(low), Ok(high), SHORTEST_HASH..=64) = (bound("0"), bound("f"), digits.len()) else {
            return Err(Code::INVALID_ARGS.error(format!("a hash is {SHORTEST_HASH} to 64 hex digits.")));
        };
        self.flush()?;
        let found: Vec<Vec<u8>> = self.activity.read(|connection| {
            let mut statement = connection.prepare("SELECT zstd FROM receipt_texts WHERE sha256 BETWEEN ?1 AND ?2")?;
            Ok(statement.query_map([low, high], |row| row.get(0))?.take(2).collect::<Result<_, _>>()?)
        })?;
        match &found[..] {
            [only] => decompress(&mut Decompressor::new().map_err(damaged)?, only),
            [] => Err(Code::NOT_FOUND.error(format!("no text is stored under {digits}. It may have expired."))),
            _ => Err(Code::INVALID_ARGS.error(format!("several hashes start with {digits}. Give more digits."))),
        }
    }
}

impl Ledger<'_> {
    fn add_session(&mut self, session: &str, until: i64) -> Result<()> {
        let inherited = self.sources.len();
        let mut first = None;
        let sql = "SELECT s.id, source, origin, document_sha256, title, aliases, first_shown_at
            FROM receipt_sources s JOIN receipt_sessions ON receipt_sessions.id = session
            WHERE name = ?1 AND first_shown_at <= ?2";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query(params![session, until])?;
        while let Some(row) = rows.next()? {
            let text = |column| row.get_ref(column)?.as_str().map_err(damaged);
            let source = Source {
                source: row.get(1)?,
                origin: Origin::from_stored(text(2)?),
                document_sha256: Some(text(3)?).filter(|hash| !hash.is_empty()).map(Into::into),
                title: row.get(4)?,
                aliases: serde_json::from_str(text(5)?).map_err(damaged)?,
                first_shown_at: row.get(6)?,
                rows: vec![(row.get(0)?, until)],
            };
            first = Some(source.first_shown_at.min(first.unwrap_or(i64::MAX)));
            match self.sources[..inherited].iter_mut().find(|known| known.is_version(&source)) {
                Some(known) => {
                    known.rows.extend(source.rows);
                    known.aliases.extend(source.aliases);
                }
                None => self.sources.push(source),
            }
        }
        self.sources[inherited..].sort_by_key(|source| source.first_shown_at);
        self.spans.push((until, first));

        let sql = "SELECT claim, resolved, noted_at FROM research_claims c
            JOIN receipt_sessions ON receipt_sessions.id = session WHERE name = ?1 AND noted_at <= ?2 ORDER BY c.id";
        let mut statement = self.connection.prepare_cached(sql)?;
        let claim = |row: &rusqlite::Row| Ok(Claim { text: row.get(0)?, resolved: row.get(1)?, noted_at: row.get(2)? });
        for claim in statement.query_map(params![session, until], claim)? {
            self.claims.push(claim?);
        }
        Ok(())
    }

    /// The passages of `source` that were shown by the time `before`.
    pub fn passages(&self, source: &Source, before: i64) -> Result<Vec<Passage>> {
        let sql = "SELECT start_line, zstd, pages, shown_at FROM receipts JOIN receipt_texts ON id = text
            WHERE source = ?1 AND shown_at <= ?2";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut passages = Vec::new();
        for &(id, until) in &source.rows {
            let mut rows = statement.query([id, until.min(before)])?;
            while let Some(row) = rows.next()? {
                let pages = row.get_ref(2)?.as_str_or_null().map_err(damaged)?.unwrap_or("[]");
                passages.push(Passage {
                    start_line: row.get(0)?,
                    text: decompress(&mut self.decompressor.borrow_mut(), row.get_ref(1)?.as_blob().map_err(damaged)?)?,
                    pages: serde_json::from_str(pages).map_err(damaged)?,
                    shown_at: row.get(3)?,
                });
            }
        }
        Ok(passages)
    }

    /// Whether receipts were being kept at `time`, and still are. If not, their absence proves nothing.
    pub fn covers(&self, time: i64) -> bool {
        let span = self.spans.iter().find(|(until, _)| time <= *until);
        span.and_then(|(_, first)| *first).is_some_and(|first| first <= time)
    }

    /// Whether any research call left a claim open.
    pub fn has_open_claims(&self) -> bool {
        self.claims.iter().any(|claim| !claim.resolved)
    }

    /// The claims that research between these two times left open in the end.
    pub fn open_claims(&self, since: i64, before: i64) -> Vec<String> {
        let mut open: Vec<String> = Vec::new();
        let within = || self.claims.iter().filter(|claim| (since..=before).contains(&claim.noted_at));
        for claim in within() {
            if !open.contains(&claim.text) && !within().any(|other| other.resolved && other.text == claim.text) {
                open.push(claim.text.clone());
            }
        }
        open
    }
}

impl Source {
    fn is_version(&self, other: &Self) -> bool {
        (&self.source, self.origin, &self.document_sha256) == (&other.source, other.origin, &other.document_sha256)
    }
}

fn decompress(decompressor: &mut Decompressor, bytes: &[u8]) -> Result<String> {
    /// More than any text that is read; a larger size in a frame's header is damage.
    const MOST_BYTES: u64 = 1 << 30;
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten().filter(|&size| size <= MOST_BYTES);
    let size = size.ok_or_else(|| damaged("its size is unknown"))?;
    String::from_utf8(decompressor.decompress(bytes, size as usize).map_err(damaged)?).map_err(damaged)
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Code::STORE_DAMAGED.error(format!("a receipt cannot be read ({error}). Run `sourcebook receipts delete --all`."))
}
