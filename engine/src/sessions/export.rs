//! A conversation as programs get it from `readSessionLog`.

use std::path::{Path, PathBuf};

use super::log::{Log, Message, MessageKind};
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

/// Reads the log at `path`. `on_message` may take each message's text, to convert it while the rest is decoded.
pub fn read_session_log(
    path: &Path,
    cancel: &Cancel,
    mut on_message: impl FnMut(&mut SessionMessage),
) -> Result<SessionLog> {
    let mut log = Log::open(path)?;
    let (mut messages, mut unfinished) = (Vec::new(), Vec::new());
    // For each message of the log: how many of those before it were kept.
    let mut kept_before = Vec::new();
    let outline = log.stream_to_keep(cancel, |Message { kind, text, files, .. }| {
        kept_before.push(messages.len());
        let (role, call) = match kind {
            MessageKind::Human => (SessionRole::User, None),
            MessageKind::Assistant => (SessionRole::Assistant, None),
            MessageKind::Tool(call) if !call.nested => (SessionRole::Tool, Some(call)),
            MessageKind::Tool(_) | MessageKind::Context => return,
            MessageKind::Unfinished => return unfinished.push(text),
        };
        let failed = call.as_ref().and_then(|call| call.failed.then_some(true));
        let (tool, arguments) = call.map(|call| (call.name, call.arguments)).unzip();
        let files = Some(files).filter(|files| !files.is_empty());
        let mut message = SessionMessage { role, text, files, tool, arguments, failed };
        on_message(&mut message);
        messages.push(message);
    })?;
    Ok(SessionLog {
        id: log.header.id,
        cwd: log.header.cwd,
        title: outline.title,
        version: log.header.version,
        created_at: log.header.created_at,
        parent: log.header.parent_session,
        torn: outline.torn,
        inherited: kept_before.get(outline.inherited).copied().unwrap_or(messages.len()),
        messages,
        unfinished,
        warnings: outline.warnings,
    })
}
