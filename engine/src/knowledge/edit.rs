//! One transaction on documents, which keeps their rows, their text and the index in step.

use rusqlite::{Connection, params};

use super::draft::Draft;
use super::index::{self, Searchable};
use super::record::{Record, chunking_code};
use super::{KbFileReport, KbStatus, Knowledge, body};
use crate::extract::Document;
use crate::store::now_ms;
use crate::{Cancel, Code, Result};

/// Changes under way.
///
/// The index is changed last, all at once: FTS5 writes a segment whenever its row ids fall, and whenever another
/// statement takes a savepoint.
pub(super) struct Edit<'a> {
    pub connection: &'a Connection,
    /// Documents whose terms are to leave the index, with the text that those came from.
    leaving: Vec<(Record, Document, Vec<crate::text::Chunk>)>,
    arriving: Vec<(i64, Draft)>,
}

impl Knowledge {
    /// Runs `work` in one transaction. `cancel` ends the wait for another process's.
    pub(super) fn edit<T>(&self, cancel: &Cancel, work: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.database.write_unless(cancel, |connection| {
            index::bring_up_to_date(connection, cancel)?;
            let mut edit = Edit { connection, leaving: Vec::new(), arriving: Vec::new() };
            let value = work(&mut edit)?;
            edit.finish()?;
            Ok(value)
        })
    }
}

impl Record {
    /// Whether storing `draft` would leave the text and the index as they are.
    pub(super) fn matches(&self, draft: &Draft) -> bool {
        !self.removed
            && self.sha256 == draft.sha256
            && self.title == draft.title
            && self.chunking == chunking_code(draft.chunking)
    }
}

impl Edit<'_> {
    /// Stores a document in place of any with its source, and gives its id.
    pub fn save(&mut self, mut draft: Draft) -> Result<(i64, KbStatus)> {
        let old = Record::with_source(self.connection, &draft.source)?;
        if let Some(old) = old.as_ref().filter(|old| old.matches(&draft)) {
            self.restamp(old.id, draft.stamp, draft.encoding.as_deref())?;
            return Ok((old.id, KbStatus::Unchanged));
        }
        if let Some(old) = &old {
            self.unindex(old)?;
            body::delete(self.connection, old.id)?;
        }
        let text = std::mem::take(&mut draft.document.text);
        let details =
            serde_json::to_string(&draft.document).map_err(|error| Code::INTERNAL.error(error.to_string()))?;
        draft.document.text = text;
        let mut upsert = self.connection.prepare_cached(
            "INSERT INTO documents VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, NULL, ?13, ?14)
             ON CONFLICT (id) DO UPDATE SET
                 (kind, title, sha256, bytes, lines, chunk_count, chunking, stamp, encoding, updated_at, removed_at, details, chunks)
                 = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, NULL, ?13, ?14)",
        )?;
        upsert.execute(params![
            old.as_ref().map(|old| old.id),
            draft.source,
            draft.kind,
            draft.title,
            draft.sha256,
            draft.document.text.len() as u32,
            draft.lines(),
            draft.chunks.len() as u32,
            chunking_code(draft.chunking),
            draft.stamp,
            draft.encoding,
            draft.updated_at,
            details,
            body::encode_chunks(&draft.chunks),
        ])?;
        let id = old.as_ref().map_or(self.connection.last_insert_rowid(), |old| old.id);
        body::write(self.connection, id, &draft.take_blocks()?)?;
        self.arriving.push((id, draft));
        Ok((id, if old.is_some_and(|old| !old.removed) { KbStatus::Updated } else { KbStatus::Added }))
    }

    /// [`save`](Self::save), for a report that names the document by its source.
    pub fn save_reported(&mut self, draft: Draft) -> Result<KbFileReport> {
        let report = draft.report(KbStatus::Added);
        Ok(KbFileReport { status: self.save(draft)?.1, ..report })
    }

    /// Notes that a file was read again, and had the same text.
    pub fn restamp(&self, id: i64, stamp: Option<i64>, encoding: Option<&str>) -> Result<()> {
        let mut update =
            self.connection.prepare_cached("UPDATE documents SET stamp = ?2, encoding = ?3 WHERE id = ?1")?;
        update.execute((id, stamp, encoding))?;
        Ok(())
    }

    /// Takes a document out of sight, and keeps it.
    pub fn hide(&mut self, id: i64) -> Result<()> {
        let Some(record) = Record::with_id(self.connection, id)? else { return Ok(()) };
        self.unindex(&record)?;
        self.connection.execute("UPDATE documents SET removed_at = ?2 WHERE id = ?1", [record.id, now_ms()])?;
        Ok(())
    }

    /// Deletes a document, if it still exists.
    pub fn delete(&mut self, id: i64) -> Result<()> {
        let Some(record) = Record::with_id(self.connection, id)? else { return Ok(()) };
        self.unindex(&record)?;
        body::delete(self.connection, id)?;
        self.connection.prepare_cached("DELETE FROM documents WHERE id = ?1")?.execute([id])?;
        Ok(())
    }

    fn unindex(&mut self, record: &Record) -> Result<()> {
        if let Some(at) = self.arriving.iter().position(|(id, _)| *id == record.id) {
            self.arriving.remove(at);
            return Ok(());
        }
        // A text that is damaged must still be replaceable. Terms that stay behind belong to no chunk, and are ignored.
        let (document, chunks) = match record.document(self.connection) {
            Err(error) if error.code == Code::STORE_DAMAGED => Default::default(),
            document => (document?, body::chunks(self.connection, record.id)?),
        };
        self.leaving.push((record.clone(), document, chunks));
        Ok(())
    }

    fn finish(self) -> Result<()> {
        if self.leaving.is_empty() && self.arriving.is_empty() {
            return Ok(());
        }
        let mut writer = index::Writer::new(self.connection)?;
        let leaving = self.leaving.iter().map(|(record, document, chunks)| {
            (record.id, Searchable::new(&record.source, &record.title, document, chunks))
        });
        writer.remove(leaving)?;
        for (id, mut draft) in self.arriving {
            let rows = draft.rows.take();
            writer.add(id, draft.kind, &draft.searchable(), rows)?;
        }
        writer.finish()
    }
}
