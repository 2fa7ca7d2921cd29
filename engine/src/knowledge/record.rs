//! A stored document's row.

use std::ops::RangeInclusive;
use std::path::Path;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};
use serde::de::DeserializeOwned;

use super::draft::Draft;
use super::paths::Viewpoint;
use crate::citations::{Origin, Shown};
use crate::extract::Document;
use crate::text::Chunking;
use crate::wire::{apply, wire};
use crate::{Code, Error, Result};

/// Where a document came from.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum KbKind {
    /// A file or an attachment.
    Doc,
    /// A clipped page.
    Web,
    /// A problem and its solution.
    Experience,
    /// A past session's transcript.
    Session,
}

impl KbKind {
    const ALL: [Self; 4] = [Self::Doc, Self::Web, Self::Experience, Self::Session];

    fn name(self) -> &'static str {
        ["doc", "web", "experience", "session"][self as usize]
    }
}

impl ToSql for KbKind {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.name().to_sql(assign)
    }
}

impl FromSql for KbKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        Self::ALL.into_iter().find(|kind| kind.name() == name).ok_or(FromSqlError::InvalidType)
    }
}

/// The error for stored data that makes no sense.
pub(super) fn damaged(what: &str) -> Error {
    Code::STORE_DAMAGED.error(format!("the store has {what}. Run `sourcebook doctor`, or restore a backup."))
}

/// Parses a JSON column.
pub(super) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|_| damaged("a record that cannot be read"))
}

/// The two chunk settings as one column.
pub(super) fn chunking_code(Chunking { size, overlap }: Chunking) -> i64 {
    (size << 16 | overlap) as i64
}

/// What `documents` holds of one, less its two large columns.
#[derive(Debug, Clone)]
pub(super) struct Record {
    pub id: i64,
    pub source: String,
    pub kind: KbKind,
    pub title: String,
    pub sha256: [u8; 32],
    pub bytes: u32,
    pub lines: u32,
    pub chunk_count: u32,
    pub chunking: i64,
    pub stamp: Option<i64>,
    pub encoding: Option<String>,
    pub updated_at: i64,
    pub removed: bool,
}

impl Record {
    /// The records that an SQL condition, which may end in `ORDER BY` and `LIMIT`, selects.
    pub fn select(connection: &Connection, condition: &str, params: impl Params) -> Result<Vec<Self>> {
        let mut statement = connection.prepare_cached(&format!(
            "SELECT id, source, kind, title, sha256, bytes, lines, chunk_count, chunking, stamp, encoding, updated_at,
                    removed_at IS NOT NULL
             FROM documents WHERE {condition}"
        ))?;
        Ok(statement.query_map(params, Self::of_row)?.collect::<rusqlite::Result<_>>()?)
    }

    fn of_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            source: row.get(1)?,
            kind: row.get(2)?,
            title: row.get(3)?,
            sha256: row.get(4)?,
            bytes: row.get(5)?,
            lines: row.get(6)?,
            chunk_count: row.get(7)?,
            chunking: row.get(8)?,
            stamp: row.get(9)?,
            encoding: row.get(10)?,
            updated_at: row.get(11)?,
            removed: row.get(12)?,
        })
    }

    pub fn with_id(connection: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(Self::select(connection, "id = ?1", [id])?.pop())
    }

    /// Finds a removed one too.
    pub fn with_source(connection: &Connection, source: &str) -> Result<Option<Self>> {
        Ok(Self::select(connection, "source = ?1", [source])?.pop())
    }

    /// The file at `path`, or all the files below it.
    pub fn within(connection: &Connection, path: &Path) -> Result<Vec<Self>> {
        let (from, to) = super::paths::range_below(path);
        Self::select(connection, "source = ?1 OR (source >= ?2 AND source < ?3)", (path.to_string_lossy(), from, to))
    }

    /// The file that it was read from, if it was.
    pub fn file(&self) -> Option<&Path> {
        self.stamp.map(|_| Path::new(&self.source))
    }

    /// A clip's address.
    pub fn url(&self) -> Option<String> {
        self.source.strip_prefix("url:").map(str::to_owned)
    }

    /// The receipt for `text`, which lies on these `lines` of the document that `details` describes.
    pub fn receipt(&self, viewpoint: &Viewpoint, details: &Document, lines: RangeInclusive<u32>, text: &str) -> Shown {
        let first = details.page_at(*lines.start()).map_or(0, |anchor| anchor.start_line);
        let pages = details.pages.iter().flatten().filter(|anchor| (first..=*lines.end()).contains(&anchor.start_line));
        let name = self.source.starts_with("attachment:").then(|| self.title.clone());
        Shown {
            source: self.source.clone(),
            aliases: Some(viewpoint.path_of(&self.source))
                .filter(|path| *path != self.source)
                .or(name)
                .into_iter()
                .collect(),
            title: Some(self.title.clone()),
            origin: Origin::Knowledge,
            document_sha256: Some(hex::encode(self.sha256)),
            start_line: *lines.start(),
            pages: pages.cloned().collect(),
            text: text.into(),
        }
    }

    /// This record as it will be once `draft` is stored.
    pub fn revised(&self, draft: &Draft) -> Self {
        let (title, bytes) = (draft.title.clone(), draft.document.text.len() as u32);
        Self { title, sha256: draft.sha256, bytes, lines: draft.lines(), ..self.clone() }
    }

    /// The document as the reader gave it, with no text.
    pub fn details(&self, connection: &Connection) -> Result<Document> {
        let mut statement = connection.prepare_cached("SELECT details FROM documents WHERE id = ?1")?;
        let json: Option<String> = statement.query_row([self.id], |row| row.get(0)).optional()?;
        from_json(&json.unwrap_or_default())
    }

    /// The whole document.
    pub fn document(&self, connection: &Connection) -> Result<Document> {
        Ok(Document {
            text: super::body::read(connection, self.id, 0..self.bytes as usize)?,
            ..self.details(connection)?
        })
    }
}
