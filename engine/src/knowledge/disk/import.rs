//! `kb_add`: imports a file or a folder of the workspace.

use std::sync::atomic::{AtomicU32, Ordering};

use super::root::{Removals, Root};
use super::sync::Sync;
use crate::knowledge::paths::Viewpoint;
use crate::knowledge::{KbAddResult, Knowledge};
use crate::wire::{apply, wire};
use crate::{Call, Cancel, Code, Result};

/// What to import.
#[apply(wire)]
#[derive(Default)]
pub struct KbAddRequest {
    /// A file or folder that resolves inside the workspace.
    pub path: String,
    /// Whether a folder's folders are imported too.
    pub recursive: bool,
    /// The encoding of its text files, which is kept for later reads. `auto` goes back to detecting it.
    pub encoding: Option<String>,
}

/// How far an import is.
#[apply(wire)]
#[derive(Copy)]
pub struct KbProgress {
    /// Files dealt with.
    pub done: u32,
    /// Files that are new or changed. It is 0 until they have been counted.
    pub total: u32,
}

/// An import's progress, which another thread may read at any time.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU32,
    total: AtomicU32,
}

impl Progress {
    /// As it stands.
    pub fn get(&self) -> KbProgress {
        KbProgress { done: self.done.load(Ordering::Relaxed), total: self.total.load(Ordering::Relaxed) }
    }

    pub(super) fn expect(&self, files: usize) {
        self.total.fetch_add(files as u32, Ordering::Relaxed);
    }

    pub(super) fn stored(&self, files: usize) {
        self.done.fetch_add(files as u32, Ordering::Relaxed);
    }
}

impl Knowledge {
    /// Imports what is new or changed, and removes what is gone. What was done before a cancellation stays.
    pub fn add(&self, request: &KbAddRequest, progress: &Progress, call: &Call) -> Result<KbAddResult> {
        let workspace = call.workspace()?;
        let path = Viewpoint { workspace: Some(workspace.clone()) }.real_path(&request.path);
        let name = &request.path;
        if !path.starts_with(&workspace) || path.to_str().is_none_or(|path| path.contains('\0')) {
            let message = format!("{name:?} does not resolve to a path inside the workspace, {}.", workspace.display());
            return Err(Code::INVALID_PATH.error(message + " Copy it there, or import it from its own folder."));
        }
        if super::is_missing(&path) {
            let advice = "Check the path. If it was imported and then deleted, use kb_remove.";
            return Err(Code::NOT_FOUND.error(format!("{name:?} does not exist in {}. {advice}", workspace.display())));
        }
        let encoding = request.encoding.as_deref().map(encoding_named).transpose()?;
        let root = Root { path, workspace, recursive: request.recursive, encoding: None, complete: false };
        self.import(root, encoding, progress, call)
    }

    /// `encoding` is what the user said of it, if anything.
    pub(in crate::knowledge) fn import(
        &self,
        root: Root,
        encoding: Option<Option<String>>,
        progress: &Progress,
        call: &Call,
    ) -> Result<KbAddResult> {
        let (before, was_removed) = self.database.read(|connection| {
            let before = Root::all(connection)?.into_iter().find(|other| other.path == root.path);
            Ok((before, Removals::load(connection)?.has(&root.path)))
        })?;
        let followed = Root {
            recursive: root.recursive || before.as_ref().is_some_and(|before| before.recursive),
            encoding: encoding.clone().unwrap_or_else(|| before.as_ref()?.encoding.clone()),
            complete: before.as_ref().is_some_and(|before| before.complete),
            ..root.clone()
        };
        let run = |sql| {
            self.database.write_unless(&call.cancel, |store| Ok(store.execute(sql, [root.path.to_string_lossy()])?))
        };
        if was_removed {
            run("DELETE FROM removals WHERE path = ?1")?;
        }
        // It is noted first, so that the next host to start finishes an import that was killed.
        if before.as_ref() != Some(&followed) {
            self.database.write_unless(&call.cancel, |connection| followed.save(connection))?;
        }

        let sync = Sync { root: &root, only: None, encoding, prunes: true, progress, cancel: &call.cancel };
        let outcome = self.sync(&sync, &mut |_| {});
        if outcome.is_ok() {
            self.complete(&followed, &call.cancel)?;
            self.background.roots_changed();
        } else if !followed.complete && !self.background.is_stopping() {
            // What the user cancelled must not go on by itself. The first error is the one to report.
            let _ = run("DELETE FROM roots WHERE path = ?1 AND NOT complete");
        }
        let (mut reports, viewpoint) = (outcome?, Viewpoint::of(call));
        reports.iter_mut().for_each(|report| report.path = viewpoint.path_of(&report.path));
        Ok(KbAddResult::of(reports))
    }

    /// Notes that an import of `root` has run to its end.
    pub(super) fn complete(&self, root: &Root, cancel: &Cancel) -> Result<()> {
        if !root.complete {
            let sql = "UPDATE roots SET complete = 1 WHERE path = ?1";
            self.database.write_unless(cancel, |store| Ok(store.execute(sql, [root.path.to_string_lossy()])?))?;
        }
        Ok(())
    }
}

/// The standard name of the encoding with this label, or `None` for `auto`.
fn encoding_named(label: &str) -> Result<Option<String>> {
    if label.trim().is_empty() || label.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    Ok(Some(crate::extract::encoding_named(label)?.name().into()))
}
