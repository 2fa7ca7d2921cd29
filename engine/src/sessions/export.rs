//! A conversation as programs get it from `readSessionLog`.

use std::path::{Path, PathBuf};

use super::log::{Conversation, Log, Message, MessageKind};
use crate::wire::{apply, wire};
use crate::{Cancel, Result};

/// Who wrote a message.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum SessionRole {
    /// The person.
    User,
    /// The model.
    Assistant,
    /// A tool.
    Tool,
}

/// One message of a session.
#[apply(wire)]
pub struct SessionMessage {
    /// Who wrote it.
    pub role: SessionRole,
    /// What was said, or what the tool returned.
    pub text: String,
    /// The names of the files and images that the host attached.
    pub files: Option<Vec<String>>,
    /// The tool that was called.
    pub tool: Option<String>,
    /// The call's arguments, as JSON text.
    pub arguments: Option<String>,
    /// Set when the tool's result is an error.
    pub failed: Option<bool>,
}

/// One session's conversation, without injected context, reasoning and compaction summaries.
#[apply(wire)]
pub struct SessionLog {
    /// The session's id.
    pub id: String,
    /// The session's workspace.
    pub cwd: Option<PathBuf>,
    /// The latest title.
    pub title: Option<String>,
    /// The format of the log.
    pub version: u32,
    /// Epoch milliseconds.
    pub created_at: Option<i64>,
    /// The session that this one was forked from or started by.
    pub parent: Option<String>,
    /// Whether the log ends in the middle of a frame or a row.
    pub torn: bool,
    /// In order.
    pub messages: Vec<SessionMessage>,
    /// How many leading messages were copied from the parent.
    pub inherited: usize,
    /// Answers that broke off while they streamed, and so never became messages.
    pub unfinished: Vec<String>,
    /// What may be missing from the messages, and why.
    pub warnings: Vec<String>,
}

/// Reads the log at `path`.
pub fn read_session_log(path: &Path, cancel: &Cancel) -> Result<SessionLog> {
    let Conversation { header, messages, outline } = Log::open(path)?.read(cancel)?;
    let mut log = SessionLog {
        id: header.id,
        cwd: header.cwd,
        title: outline.title,
        version: header.version,
        created_at: header.created_at,
        parent: header.parent_session,
        torn: outline.torn,
        messages: Vec::with_capacity(messages.len()),
        inherited: 0,
        unfinished: Vec::new(),
        warnings: outline.warnings,
    };
    for (index, Message { kind, text, files, .. }) in messages.into_iter().enumerate() {
        let (role, call) = match kind {
            MessageKind::Human => (SessionRole::User, None),
            MessageKind::Assistant => (SessionRole::Assistant, None),
            MessageKind::Tool(call) if !call.nested => (SessionRole::Tool, Some(call)),
            MessageKind::Tool(_) | MessageKind::Context => continue,
            MessageKind::Unfinished => {
                log.unfinished.push(text);
                continue;
            }
        };
        let failed = call.as_ref().and_then(|call| call.failed.then_some(true));
        let (tool, arguments) = call.map(|call| (call.name, call.arguments)).unzip();
        let files = Some(files).filter(|files| !files.is_empty());
        log.messages.push(SessionMessage { role, text, files, tool, arguments, failed });
        log.inherited += usize::from(index < outline.inherited);
    }
    Ok(log)
}
