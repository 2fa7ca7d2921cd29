//! What the knowledge base holds: `kb_list` and `kb_stats`.

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use super::disk::is_missing;
use super::paths::{Viewpoint, range_below, range_of};
use super::record::Record;
use super::{KbKind, Knowledge, SHOWN_BYTES, experiences};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// One document, without its text.
#[apply(wire)]
pub struct KbItem {
    /// Stays the same when its text changes, and is never used for another.
    pub id: i64,
    /// What it is.
    pub kind: KbKind,
    /// As the caller sees it.
    pub path: String,
    /// Its own title, or else its file's name.
    pub title: String,
    /// A clip's address.
    pub url: Option<String>,
    /// An experience's tags.
    pub tags: Option<Vec<String>>,
    /// SHA-256 of its text.
    pub sha256: String,
    /// UTF-8 bytes of its text.
    pub bytes: u32,
    /// Lines of its text.
    pub lines: u32,
    /// Chunks in the index.
    pub chunks: u32,
    /// When its text last changed here, in milliseconds since the Unix epoch.
    pub updated_at: i64,
    /// Set in a page of `kb_list` if its file is gone.
    pub missing: Option<bool>,
}

/// Which documents to list.
#[apply(wire)]
#[derive(Default)]
pub struct KbListRequest {
    /// Only this kind.
    pub kind: Option<KbKind>,
    /// Only this folder, or paths that start so.
    pub path: Option<String>,
    /// The removed ones that can be restored, instead of the others.
    pub removed: Option<bool>,
    /// How many to pass over.
    pub offset: u32,
    /// The most to give.
    pub limit: u32,
}

/// One page of documents, newest first.
#[apply(wire)]
pub struct KbListResult {
    /// The page.
    pub items: Vec<KbItem>,
    /// How many there are on all pages.
    pub total: u32,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<u32>,
}

/// The number of documents of each kind.
#[apply(wire)]
#[derive(Default)]
#[allow(missing_docs, reason = "each count is named after its kind")]
pub struct KbKinds {
    pub doc: u32,
    pub web: u32,
    pub experience: u32,
    pub session: u32,
}

/// Totals of the whole store.
#[apply(wire)]
#[derive(Default)]
pub struct KbStats {
    /// Documents other than experiences.
    pub documents: u32,
    /// Experiences.
    pub experiences: u32,
    /// Chunks of both.
    pub chunks: u32,
    /// Both, by kind.
    pub kinds: KbKinds,
    /// UTF-8 bytes of their text.
    pub text_bytes: i64,
    /// The database file.
    pub store_path: String,
    /// Its size, with its write-ahead log.
    pub store_bytes: u64,
}

impl Knowledge {
    /// Every document that the caller's searches can find, newest first.
    pub fn items(&self, call: &Call) -> Result<Vec<KbItem>> {
        let viewpoint = Viewpoint::of(call);
        self.database.read(|connection| {
            let allowed = self.allowed(connection, &viewpoint, None)?;
            let records = Record::select(connection, "removed_at IS NULL ORDER BY updated_at DESC, id DESC", [])?;
            let visible = records.into_iter().filter(|record| allowed.has(record.id));
            visible.map(|record| item_of(connection, &viewpoint, record)).collect()
        })
    }

    /// One page of documents.
    pub fn list(&self, request: &KbListRequest, call: &Call) -> Result<KbListResult> {
        let viewpoint = Viewpoint::of(call);
        self.database.read(|connection| {
            let allowed = self.allowed(connection, &viewpoint, request.path.as_deref())?;
            let mut select = connection.prepare_cached(
                "SELECT id FROM documents WHERE (removed_at IS NOT NULL) = ?1 AND kind = coalesce(?2, kind)
                 ORDER BY updated_at DESC, id DESC",
            )?;
            let ids = select.query_map((request.removed.unwrap_or(false), request.kind), |row| row.get(0))?;
            let mut ids = ids.collect::<Result<Vec<i64>, _>>()?;
            ids.retain(|&id| allowed.has(id));
            let (mut items, mut bytes) = (Vec::new(), 0);
            for &id in ids.iter().skip(request.offset as usize).take(request.limit as usize) {
                let Some(record) = Record::with_id(connection, id)? else { continue };
                let missing = record.file().is_some_and(is_missing).then_some(true);
                let item = KbItem { missing, ..item_of(connection, &viewpoint, record)? };
                bytes += item.path.len() + item.title.len() + 70;
                if bytes > SHOWN_BYTES && !items.is_empty() {
                    break;
                }
                items.push(item);
            }
            let (total, end) = (ids.len() as u32, request.offset.saturating_add(items.len() as u32));
            Ok(KbListResult { items, total, next_offset: (end < total).then_some(end) })
        })
    }

    /// Totals of the whole store.
    pub fn stats(&self) -> Result<KbStats> {
        let mut stats = KbStats { store_path: self.database.path().display().to_string(), ..KbStats::default() };
        self.database.read(|connection| {
            let sql = "SELECT kind, count(*), sum(chunk_count), sum(bytes) FROM documents WHERE removed_at IS NULL GROUP BY kind";
            let mut select = connection.prepare_cached(sql)?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let KbKinds { doc, web, experience, session } = &mut stats.kinds;
                *[doc, web, experience, session][row.get::<_, KbKind>(0)? as usize] = row.get(1)?;
                stats.chunks += row.get::<_, u32>(2)?;
                stats.text_bytes += row.get::<_, i64>(3)?;
            }
            Ok(())
        })?;
        stats.documents = stats.kinds.doc + stats.kinds.web + stats.kinds.session;
        stats.experiences = stats.kinds.experience;
        let size = |ending| std::fs::metadata(format!("{}{ending}", stats.store_path)).map_or(0, |file| file.len());
        stats.store_bytes = size("") + size("-wal");
        Ok(stats)
    }

    /// The documents that the workspace setting and a `path` filter leave.
    ///
    /// A `path` that names a folder or a document means just that, so `docs` leaves out `docs-old`.
    pub(super) fn allowed(
        &self,
        connection: &Connection,
        viewpoint: &Viewpoint,
        path: Option<&str>,
    ) -> Result<Allowed> {
        let ids = |condition: &str, (from, to): (String, String)| -> Result<FxHashSet<i64>> {
            let mut select = connection.prepare_cached(&format!("SELECT id FROM documents WHERE {condition}"))?;
            Ok(select.query_map((from, to), |row| row.get(0))?.collect::<Result<_, _>>()?)
        };
        const IN_RANGE: &str = "source >= ?1 AND source < ?2";
        let mut allowed = Allowed::default();
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            let source = viewpoint.source_of(path);
            let place = std::path::Path::new(&source);
            let range = match place.is_absolute() {
                true if place.is_dir() || path.ends_with(std::path::is_separator) => range_below(place),
                true if place.is_file() => (source.clone(), format!("{source}\0")),
                _ => range_of(&source),
            };
            allowed.only = Some(ids(IN_RANGE, range)?);
        }
        if let Some(workspace) = viewpoint.workspace.as_deref().filter(|_| self.settings.workspace_only) {
            allowed.never = ids(&format!("stamp IS NOT NULL AND NOT ({IN_RANGE})"), range_below(workspace))?;
        }
        Ok(allowed)
    }
}

/// A filter on document ids.
#[derive(Default)]
pub(super) struct Allowed {
    only: Option<FxHashSet<i64>>,
    pub never: FxHashSet<i64>,
}

impl Allowed {
    #[inline]
    pub fn has(&self, id: i64) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&id)) && !self.never.contains(&id)
    }
}

fn item_of(connection: &Connection, viewpoint: &Viewpoint, record: Record) -> Result<KbItem> {
    let texts = (record.kind == KbKind::Experience).then(|| experiences::texts(connection, record.id)).transpose()?;
    Ok(KbItem {
        id: record.id,
        kind: record.kind,
        path: viewpoint.path_of(&record.source),
        url: record.url(),
        title: record.title,
        tags: texts.and_then(|mut texts| texts.pop()).map(|latest| latest.tags),
        sha256: hex::encode(record.sha256),
        bytes: record.bytes,
        lines: record.lines,
        chunks: record.chunk_count,
        updated_at: record.updated_at,
        missing: None,
    })
}
