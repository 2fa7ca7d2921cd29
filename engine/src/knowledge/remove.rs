//! `kb_remove`: takes documents out so that they stay out, and brings them back.

use std::path::{Path, PathBuf};

use super::disk::{Progress, Root};
use super::draft::Draft;
use super::paths::{Viewpoint, not_stored, range_below};
use super::record::Record;
use super::{KbKind, Knowledge, experiences};
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// What to remove or restore.
#[apply(wire)]
#[derive(Default)]
pub struct KbRemoveRequest {
    /// A document, or a folder of them.
    pub path: String,
    /// Brings back what was removed.
    pub restore: Option<bool>,
    /// Keeps no copy of a clip or an experience.
    pub purge: Option<bool>,
}

/// What was removed or restored. Files on the disk are never touched.
#[apply(wire)]
pub struct KbRemoveResult {
    /// As the caller sees it.
    pub path: String,
    /// Documents removed.
    pub removed: u32,
    /// Documents restored.
    pub restored: u32,
}

impl Knowledge {
    /// Removes or restores a document, or the files below a folder.
    pub fn remove(&self, request: &KbRemoveRequest, call: &Call) -> Result<KbRemoveResult> {
        let viewpoint = Viewpoint::of(call);
        let record = self.database.read(|connection| viewpoint.find(connection, &request.path))?;
        let source = record.as_ref().map_or_else(|| viewpoint.source_of(&request.path), |record| record.source.clone());
        let is_restore = request.restore == Some(true);
        let count = match record.filter(|record| record.file().is_none()) {
            Some(entry) if is_restore => self.restore_entry(&entry, call)?,
            Some(entry) if request.purge == Some(true) => {
                self.edit(&call.cancel, |edit| edit.delete(entry.id)).map(|()| 1)?
            }
            Some(entry) if entry.removed => 0,
            Some(entry) => self.edit(&call.cancel, |edit| edit.hide(entry.id)).map(|()| 1)?,
            None if !Path::new(&source).is_absolute() => 0,
            None if is_restore => self.restore_files(Path::new(&source), call)?,
            None => self.remove_files(Path::new(&source), call)?,
        };
        let path = viewpoint.path_of(&source);
        match (count, is_restore) {
            (0, true) => Err(Code::NOT_FOUND.error(format!("there is nothing to restore at {path:?}."))),
            (0, false) => Err(not_stored(&request.path)),
            (restored, true) => Ok(KbRemoveResult { path, removed: 0, restored }),
            (removed, false) => Ok(KbRemoveResult { path, removed, restored: 0 }),
        }
    }

    fn restore_entry(&self, record: &Record, call: &Call) -> Result<u32> {
        self.edit(&call.cancel, |edit| {
            let Some(record) = Record::with_id(edit.connection, record.id)?.filter(|record| record.removed) else {
                return Ok(0);
            };
            if record.kind == KbKind::Experience {
                experiences::revise(edit, &record.title, self.chunking(), |_| {})?;
            } else {
                let document = record.document(edit.connection)?;
                let draft = Draft::new(record.source, record.kind, &record.title, document, self.chunking())?;
                edit.save(Draft { updated_at: record.updated_at, ..draft })?;
            }
            Ok(1)
        })
    }

    fn remove_files(&self, path: &Path, call: &Call) -> Result<u32> {
        // The removal is noted first, so that nothing which follows the disk can undo it half-way.
        let records = self.database.write_unless(&call.cancel, |connection| {
            let records = Record::within(connection, path)?;
            if !records.is_empty() {
                let roots = Root::all(connection)?;
                let nearest = roots.iter().rfind(|root| path.starts_with(&root.path));
                // Only a place that the user once imported may be restored without a workspace to check it against.
                let workspace = nearest.map_or(Path::new(""), |root| &root.workspace);
                let ((from, to), name) = (range_below(path), path.to_string_lossy());
                connection
                    .execute("DELETE FROM roots WHERE path = ?1 OR (path >= ?2 AND path < ?3)", (&name, from, to))?;
                connection.execute("REPLACE INTO removals VALUES (?1, ?2)", (&name, workspace.to_string_lossy()))?;
            }
            Ok(records)
        })?;
        let chunks = self.delete_files(&records, &call.cancel)?;
        self.settle(chunks, &call.cancel)?;
        Ok(records.len() as u32)
    }

    fn restore_files(&self, path: &Path, call: &Call) -> Result<u32> {
        let workspace: Option<String> = self.database.read(|connection| {
            let mut select =
                connection.prepare("SELECT workspace FROM removals WHERE path = ?1 AND workspace != ''")?;
            Ok(select.query_map([path.to_string_lossy()], |row| row.get(0))?.next().transpose()?)
        })?;
        let Some(workspace) = workspace.map(PathBuf::from).filter(|_| !super::disk::is_missing(path)) else {
            return Ok(0);
        };
        let root = Root { path: path.into(), workspace, recursive: true, encoding: None, complete: false };
        Ok(self.import(root, None, &Progress::default(), call)?.added)
    }
}
