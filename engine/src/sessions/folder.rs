//! Finds the logs in the host's sessions folder: `<folder>/<workspace>/<session>/session[.vN].jsonl[.zstd]`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::log::{Header, Log};
use crate::{Call, Code, Error, Result};

/// The current log of one session.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its size on the disk, in bytes.
    pub size: u64,
    /// When it was last written.
    pub modified: SystemTime,
}

/// A log with its header.
#[derive(Debug, Clone)]
pub(super) struct Found {
    pub file: LogFile,
    pub header: Header,
}

/// The format that a log's file name states, and whether it is compressed. `None` for any other file.
fn generation(name: &str) -> Option<(u32, bool)> {
    let plain = name.strip_suffix(".zstd");
    let version = match plain.unwrap_or(name).strip_prefix("session")?.strip_suffix(".jsonl")? {
        "" => 0,
        infix => infix.strip_prefix(".v")?.parse().ok()?,
    };
    Some((version, plain.is_some()))
}

/// The log in one session's folder. An upgrade leaves the older generations beside the newest.
pub(super) fn current_log(folder: &Path) -> Option<LogFile> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let (_, path) = entries.filter_map(|entry| Some((generation(entry.file_name().to_str()?)?, entry.path()))).max()?;
    let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
    Some(LogFile { path, size: metadata.len(), modified: metadata.modified().ok()? })
}

/// Every session's log under `root`, the last written first. A `root` that does not exist holds none.
pub(super) fn all_logs(root: &Path, call: &Call) -> Result<Vec<LogFile>> {
    let workspaces = match fs::read_dir(root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(Error::reading(root))?,
    };
    let mut logs = Vec::new();
    for sessions in workspaces.flatten().filter_map(|workspace| fs::read_dir(workspace.path()).ok()) {
        call.check()?;
        logs.extend(sessions.flatten().filter_map(|session| current_log(&session.path())));
    }
    logs.sort_by(|a, b| b.modified.cmp(&a.modified).then_with(|| a.path.cmp(&b.path)));
    Ok(logs)
}

/// The logs under `root` that have a header. Folder names lose information, so ids come from there.
pub(super) fn all_sessions(root: &Path, call: &Call) -> Result<Vec<Found>> {
    let mut sessions = Vec::new();
    for file in all_logs(root, call)? {
        call.check()?;
        if let Ok(log) = Log::open(&file.path) {
            sessions.push(Found { file, header: log.header });
        }
    }
    Ok(sessions)
}

/// The one session that has this id, or whose id starts so, with or without the host's `session-`.
pub(super) fn pick(sessions: Vec<Found>, id: &str, next_step: &str) -> Result<Found> {
    let id = id.trim();
    let id = id.strip_prefix("session:").unwrap_or(id);
    let starts = |full: &str| full.starts_with(id) || full.trim_start_matches("session-").starts_with(id);
    let mut matches: Vec<_> = sessions.into_iter().filter(|found| !id.is_empty() && starts(&found.header.id)).collect();
    match (matches.iter().position(|found| found.header.id == id), matches.len()) {
        (Some(exact), _) => Ok(matches.swap_remove(exact)),
        (None, 1) => Ok(matches.swap_remove(0)),
        (None, 0) => Err(Code::SESSION_NOT_FOUND.error(format!("no session has the id {id:?}. {next_step}"))),
        (None, count) => Err(Code::INVALID_ARGS.error(format!(
            "{count} sessions have an id that starts with {id:?}, such as {} and {}. Give more of it.",
            matches[0].header.id, matches[1].header.id
        ))),
    }
}
