//! Past sessions: finds the host's logs, decodes them, and lists, pages and searches their transcripts.
//!
//! The logs are the host's. Only `repair` ever writes one, and only when asked to.

mod export;
mod folder;
mod lines;
mod log;
mod rows;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use export::{SessionLog, SessionMessage, SessionRole, read_session_log};
pub use log::{Conversation, Header, Log, Message, MessageKind, Outline, ToolCall};

use crate::citations::Receipts;
use crate::store::Home;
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
    root: PathBuf,
}

impl Sessions {
    /// Opens nothing until first use.
    pub fn new(home: &Home, _receipts: Arc<Receipts>, settings: SessionSettings) -> Self {
        Self { root: home.dsh().join(settings.folder) }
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
