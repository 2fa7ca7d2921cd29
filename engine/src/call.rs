//! Who is asking, from where, and whether they still want the answer.

use std::path::{Path, PathBuf};

use crate::wire::{apply, wire};
use crate::{Cancel, Code, Error, Result};

/// The session behind a call.
#[apply(wire)]
#[derive(Default)]
pub struct Caller {
    /// The session's id. Without one, as when a person browses, no receipt is recorded.
    pub session: Option<String>,
    /// The session that this one was forked from or started by.
    pub parent: Option<String>,
    /// When the session was created, in milliseconds since the Unix epoch.
    pub created_at: Option<i64>,
    /// The session's workspace: an absolute path, with symbolic links not yet resolved.
    pub workspace: Option<PathBuf>,
}

/// The context of one call into the engine.
#[derive(Debug, Clone, Default)]
pub struct Call {
    /// Who is asking.
    pub caller: Caller,
    /// Fires when the caller gives up or the store closes.
    pub cancel: Cancel,
}

impl Call {
    /// Fails with `ABORTED` once the call is cancelled. Long loops ask regularly.
    pub fn check(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::aborted()) } else { Ok(()) }
    }

    /// The workspace, with symbolic links resolved.
    pub fn workspace(&self) -> Result<PathBuf> {
        let workspace: &Path = self.caller.workspace.as_deref().ok_or_else(|| {
            Code::NO_WORKSPACE.error("this session has no workspace. Open a folder in DSH and start a session there.")
        })?;
        dunce::canonicalize(workspace).map_err(|error| {
            Code::NO_WORKSPACE.error(format!("the workspace {} cannot be opened: {error}.", workspace.display()))
        })
    }
}
