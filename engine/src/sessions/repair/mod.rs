//! Mends the logs that dsh-file-fix left unloadable, or unable to pass a later host's upgrade.

mod plan;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::Sessions;
use super::folder::{self, LogFile};
use super::lines::Lines;
use super::log::{Log, unreadable};
use crate::upkeep::{IN_USE, NoHost, file_stamp};
use crate::wire::{apply, wire};
use crate::{Call, Error, Result};
use plan::Plan;

/// A host writes a live session's events in batches 200 ms apart. A log must have been still for this long.
const SETTLE: Duration = Duration::from_secs(1);
/// The text that goes into one zstd frame, in bytes.
const FRAME_BYTES: usize = 1 << 20;

/// What became of a log.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum RepairStatus {
    /// It needs the repair, which was not asked for.
    Poisoned,
    /// It was rewritten.
    Repaired,
    /// It needs the repair, and a host may be using it.
    InUse,
    /// It needs the repair, and could not be written.
    Failed,
    /// It could not be read, so nothing is known of it.
    Unreadable,
}

/// One log that is not known to be healthy.
#[apply(wire)]
pub struct RepairedLog {
    /// The log.
    pub path: PathBuf,
    /// The session's id.
    pub session_id: Option<String>,
    /// What became of it.
    pub status: RepairStatus,
    /// Notices with the system role, which stop every host from loading the log.
    pub system_notices: u32,
    /// `filefix/files` rows, which stop later hosts from upgrading it.
    pub plugin_rows: u32,
    /// The log as it was.
    pub backup: Option<PathBuf>,
    /// Why it was left as it is.
    pub reason: Option<String>,
}

/// What a repair found and did.
#[apply(wire)]
pub struct RepairReport {
    /// The sessions folder.
    pub folder: PathBuf,
    /// How many logs were looked at.
    pub checked: usize,
    /// Those that are not known to be healthy.
    pub logs: Vec<RepairedLog>,
}

impl Sessions {
    /// Looks through the logs of every workspace. With `write`, rewrites those that are poisoned.
    pub fn repair(&self, write: bool, call: &Call) -> Result<RepairReport> {
        let files = folder::all_logs(&self.root, call)?;
        // Another home's host may be set to use a sessions folder that lies outside ours.
        let any_home = !self.root.starts_with(self.home.dsh());
        let mut no_host = None;
        let mut logs = Vec::new();
        for file in &files {
            let examined = examine(&file.path, call);
            call.check()?;
            let mut log = RepairedLog {
                path: file.path.clone(),
                session_id: None,
                status: RepairStatus::Unreadable,
                system_notices: 0,
                plugin_rows: 0,
                backup: None,
                reason: None,
            };
            match examined {
                Ok((_, plan)) if plan.rows.is_empty() => continue,
                Ok((id, plan)) => {
                    (log.session_id, log.status) = (Some(id), RepairStatus::Poisoned);
                    (log.system_notices, log.plugin_rows) = (plan.system_notices, plan.plugin_rows);
                    if write {
                        let no_host = no_host.get_or_insert_with(|| NoHost::ensure(&self.home, any_home));
                        log.settle(no_host.as_ref().map_err(Error::clone).and_then(|_| rewrite(file, &plan)));
                    }
                }
                Err(error) => log.reason = Some(error.message),
            }
            logs.push(log);
        }
        Ok(RepairReport { folder: self.root.clone(), checked: files.len(), logs })
    }
}

impl RepairedLog {
    fn settle(&mut self, rewritten: Result<PathBuf>) {
        match rewritten {
            Ok(backup) => (self.status, self.backup) = (RepairStatus::Repaired, Some(backup)),
            Err(error) => {
                self.status = if error.code == IN_USE { RepairStatus::InUse } else { RepairStatus::Failed };
                self.reason = Some(error.message);
            }
        }
    }
}

fn examine(path: &Path, call: &Call) -> Result<(String, Plan)> {
    let header = Log::open(path)?.header;
    let read = || plan::plan(&mut Lines::new(File::open(path)?)?, header.version, &call.cancel);
    Ok((header.id.clone(), read().map_err(unreadable(path))?))
}

/// Replaces the log in one rename, and gives the path of its backup.
fn rewrite(file: &LogFile, plan: &Plan) -> Result<PathBuf> {
    let (path, writing) = (&file.path, Error::writing(&file.path));
    let folder = path.parent().unwrap_or(path);
    let in_use = || IN_USE.error("the session is being written to. Stop DSH and run the repair again.");
    // Hosts from 0.1.3 on hold this lock while a session is open.
    let lock = File::open(folder.join("session.lock")).ok();
    if lock.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock))) {
        return Err(in_use());
    }

    let mut repaired = NamedTempFile::with_suffix_in(".tmp", folder).map_err(&writing)?;
    copy_with(plan, File::open(path).map_err(Error::reading(path))?, repaired.as_file_mut()).map_err(&writing)?;
    let mut original = NamedTempFile::with_suffix_in(".tmp", folder).map_err(&writing)?;
    File::open(path).and_then(|mut log| io::copy(&mut log, &mut original)).map_err(&writing)?;
    for copy in [&repaired, &original] {
        finish_like(copy.as_file(), path).map_err(&writing)?;
    }

    std::thread::sleep(SETTLE.saturating_sub(file.modified.elapsed().unwrap_or_default()));
    if folder::current_log(folder).as_ref() != Some(file) {
        return Err(in_use());
    }
    let backup = path.with_added_extension(format!("{}.bak", file_stamp()));
    original.persist_noclobber(&backup).map_err(|failure| writing(failure.error))?;
    repaired.persist(path).map_err(|failure| writing(failure.error))?;
    Ok(backup)
}

/// Writes the log in its own encoding. The header has a frame to itself; a torn last row is dropped, as the host does.
fn copy_with(plan: &Plan, log: impl io::Read, output: &mut impl Write) -> io::Result<()> {
    let mut lines = Lines::new(log)?;
    let mut compressor = lines.is_compressed().then(|| zstd::bulk::Compressor::new(0)).transpose()?;
    if let Some(compressor) = &mut compressor {
        compressor.include_checksum(true)?;
    }
    let mut flush = |batch: &mut Vec<u8>| {
        match &mut compressor {
            Some(compressor) if !batch.is_empty() => output.write_all(&compressor.compress(batch)?)?,
            _ => output.write_all(batch)?,
        }
        batch.clear();
        io::Result::Ok(())
    };
    let (mut batch, mut number) = (Vec::new(), 0);
    while let Some(line) = lines.next_line()?.filter(|line| line.ends_with(b"\n")) {
        batch.extend_from_slice(plan.rows.get(&number).map_or(line, Vec::as_slice));
        if number == 0 || batch.len() >= FRAME_BYTES {
            flush(&mut batch)?;
        }
        number += 1;
    }
    flush(&mut batch)
}

/// Gives `copy` the owner, rights and time of the file at `model`, and puts it on the disk.
fn finish_like(copy: &File, model: &Path) -> io::Result<()> {
    let metadata = fs::metadata(model)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, and only root's copy would shut the owner out.
        let _ = fchown(copy, Some(metadata.uid()), Some(metadata.gid()));
    }
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())?;
    copy.sync_all()
}
