//! Past sessions: finds the host's logs, decodes them, and lists, pages and searches their transcripts.
//!
//! The logs are the host's. Only `repair` ever writes one, and only when asked to.

mod browse;
mod export;
mod folder;
mod lines;
mod log;
mod repair;
mod rows;
mod search;
mod transcript;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

pub use browse::{SessionEntry, SessionList, SessionListRequest, TranscriptPage, TranscriptRequest};
pub use export::{SessionLog, SessionMessage, SessionRole, read_session_log};
pub use log::{Conversation, Header, Log, Message, MessageKind, Outline, ToolCall};
pub use repair::{RepairReport, RepairStatus, RepairedLog};
pub use search::{SessionHit, SessionSearchRequest, SessionSearchResult};

use crate::citations::Receipts;
use crate::store::Home;
use crate::upkeep::HostMark;
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// Settings for reading past sessions.
#[apply(wire)]
#[derive(Default)]
pub struct SessionSettings {
    /// The host's sessions folder: absolute, or relative to `DSH_HOME`.
    pub folder: PathBuf,
    /// Whether a session may read those of other workspaces.
    pub all_workspaces: bool,
}

/// The host's session logs.
pub struct Sessions {
    home: Home,
    root: PathBuf,
    all_workspaces: bool,
    receipts: Arc<Receipts>,
    mark: Mutex<Option<HostMark>>,
}

impl Sessions {
    /// Opens nothing until first use.
    pub fn new(home: &Home, receipts: Arc<Receipts>, settings: SessionSettings) -> Self {
        let SessionSettings { folder, all_workspaces } = settings;
        Self { home: home.clone(), root: home.dsh().join(folder), all_workspaces, receipts, mark: Mutex::default() }
    }

    /// Makes it known, until `close`, that this process is a host, whose logs no repair may touch.
    pub fn mark_host(&self) -> Result<()> {
        *self.mark.lock() = Some(HostMark::set(&self.home)?);
        Ok(())
    }

    /// Removes the host's mark.
    pub fn close(&self) {
        self.mark.lock().take();
    }

    /// Opens the log that a person names, in any workspace: by id, by the start of one, or by the
    /// path of the log or its folder. Not for names that come from the model.
    pub fn find(&self, name: &str, call: &Call) -> Result<Log> {
        let path = call.caller.workspace.as_deref().unwrap_or(Path::new("")).join(name);
        if path.is_file() {
            return Log::open(&path);
        }
        if let Some(file) = folder::current_log(&path) {
            return Log::open(&file.path);
        }
        let next_step = format!("Give the path of a log, or the id of one in {}.", self.root.display());
        Log::open(&folder::pick(folder::all_sessions(&self.root, call)?, name, &next_step)?.file.path)
    }
}
