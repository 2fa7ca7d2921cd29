//! Lists the sessions that a caller may read, and pages through one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::folder::{self, Found};
use super::log::{Log, MessageKind, Outline};
use super::{Sessions, transcript};
use crate::citations::{Origin, Shown};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// The longest title that is shown, in characters.
const TITLE_CHARS: usize = 100;

/// Which part of the list to give.
#[apply(wire)]
pub struct SessionListRequest {
    /// How many sessions to pass over.
    pub offset: usize,
    /// The most to give.
    pub limit: usize,
}

/// One line of the list.
#[apply(wire)]
pub struct SessionEntry {
    /// The session's id.
    pub session_id: String,
    /// Its title, or else the start of its first message.
    pub title: Option<String>,
    /// Epoch milliseconds.
    pub created_at: Option<i64>,
    /// When its log was last written, in epoch milliseconds.
    pub updated_at: i64,
    /// Its log's size on the disk, in bytes.
    pub size: u64,
    /// The format of its log.
    pub version: u32,
    /// Its workspace.
    pub cwd: Option<PathBuf>,
    /// The session that it was forked from or started by.
    pub parent: Option<String>,
    /// Whether an agent started it.
    pub subagent: bool,
    /// Whether it is the caller's own.
    pub current: bool,
    /// Why its log cannot be read.
    pub problem: Option<String>,
}

/// Sessions, the last written first.
#[apply(wire)]
pub struct SessionList {
    /// The part that was asked for.
    pub sessions: Vec<SessionEntry>,
    /// How many the caller may read.
    pub total: usize,
    /// Where the next part starts.
    pub next_offset: Option<usize>,
    /// Whether other workspaces are included.
    pub all_workspaces: bool,
}

/// Which page of which transcript to give.
#[apply(wire)]
pub struct TranscriptRequest {
    /// A session's id, or the start of one.
    pub session_id: String,
    /// Where the page starts, in UTF-8 bytes of the transcript.
    pub offset: usize,
}

/// One page of a transcript.
#[apply(wire)]
pub struct TranscriptPage {
    /// The session's id.
    pub session_id: String,
    /// What a citation calls the transcript: `session:<id>`.
    pub path: String,
    /// The session's title.
    pub title: Option<String>,
    /// Epoch milliseconds.
    pub created_at: Option<i64>,
    /// The session whose messages this one starts with.
    pub forked_from: Option<String>,
    /// The page's first line, counted from 1.
    pub start_line: u32,
    /// The page. The middle of a long tool result is replaced by a line that says how to see it.
    pub text: String,
    /// Where the page starts, in UTF-8 bytes of the transcript.
    pub offset: usize,
    /// Where the next page starts.
    pub next_offset: Option<usize>,
    /// Whether there is a next page.
    pub more: bool,
    /// The transcript's length, in UTF-8 bytes.
    pub total: usize,
    /// Whether the log ends in the middle of a row.
    pub torn: bool,
    /// What may be missing, and why.
    pub warnings: Vec<String>,
}

impl Sessions {
    /// Lists the sessions that the caller may read.
    pub fn list(&self, request: &SessionListRequest, call: &Call) -> Result<SessionList> {
        let found = self.visible(call)?;
        let total = found.len();
        let sessions: Vec<_> =
            found.into_par_iter().skip(request.offset).take(request.limit).map(|found| entry(found, call)).collect();
        call.check()?;
        let next_offset = Some(request.offset + sessions.len()).filter(|next| *next < total);
        Ok(SessionList { sessions, total, next_offset, all_workspaces: self.all_workspaces })
    }

    /// Gives one page of a session's transcript, and records its receipts.
    pub fn transcript(&self, request: &TranscriptRequest, call: &Call) -> Result<TranscriptPage> {
        let mut log = Log::open(&self.visible_one(&request.session_id, call)?.file.path)?;
        let (page, whole) = transcript::page(&mut log, request.offset, &call.cancel)?;
        let (header, title) = (log.header, title_of(&whole.outline));
        let start_line = page.slices.first().map_or(1, |slice| slice.start_line);
        let shown = page.slices.into_iter().map(|slice| receipt(&header.id, &title, &whole.sha256, slice));
        self.receipts.record(&call.caller, shown.collect());
        Ok(TranscriptPage {
            path: source_name(&header.id),
            session_id: header.id,
            title,
            created_at: header.created_at,
            forked_from: header.parent_session.filter(|_| whole.outline.inherited > 0),
            start_line,
            text: page.text,
            offset: request.offset,
            next_offset: page.next_offset,
            more: page.next_offset.is_some(),
            total: whole.length,
            torn: whole.outline.torn,
            warnings: whole.outline.warnings,
        })
    }

    /// The sessions of the caller's workspace, or all of them if the settings say so.
    pub(super) fn visible(&self, call: &Call) -> Result<Vec<Found>> {
        if self.all_workspaces {
            return folder::all_sessions(&self.root, call);
        }
        let given = call.caller.workspace.as_deref();
        // A workspace that has been deleted still has its sessions.
        let resolved = call.workspace().or_else(|error| given.map(Path::to_path_buf).ok_or(error))?;
        let mut is_ours = HashMap::new();
        let mut sessions = folder::all_sessions(&self.root, call)?;
        sessions.retain(|found| {
            found.header.cwd.as_ref().filter(|cwd| cwd.is_absolute()).is_some_and(|cwd| {
                *is_ours.entry(cwd.clone()).or_insert_with(|| {
                    Some(&**cwd) == given || dunce::canonicalize(cwd).is_ok_and(|cwd| cwd == resolved)
                })
            })
        });
        Ok(sessions)
    }

    pub(super) fn visible_one(&self, id: &str, call: &Call) -> Result<Found> {
        folder::pick(self.visible(call)?, id, "Call kb_ingest_session with no argument to list those you may read.")
    }
}

fn entry(Found { file, header }: Found, call: &Call) -> SessionEntry {
    let mut opening = None;
    let outline = Log::open(&file.path).and_then(|mut log| {
        log.stream(&call.cancel, |message| {
            if opening.is_none() && message.kind == MessageKind::Human {
                opening = Some(one_line(&message.text));
            }
            Ok(())
        })
    });
    SessionEntry {
        current: call.caller.session.as_ref() == Some(&header.id),
        session_id: header.id,
        title: outline.as_ref().ok().and_then(title_of).or(opening),
        created_at: header.created_at,
        updated_at: file.modified.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64),
        size: file.size,
        version: header.version,
        cwd: header.cwd,
        parent: header.parent_session,
        subagent: header.origin.as_deref() == Some("subagent"),
        problem: outline.err().map(|error| error.to_string()),
    }
}

fn one_line(text: &str) -> String {
    text.trim().chars().take(TITLE_CHARS).map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

pub(super) fn title_of(outline: &Outline) -> Option<String> {
    outline.title.as_deref().map(one_line)
}

pub(super) fn source_name(id: &str) -> String {
    format!("session:{id}")
}

pub(super) fn receipt(id: &str, title: &Option<String>, sha256: &str, slice: transcript::Slice) -> Shown {
    Shown {
        source: source_name(id),
        aliases: vec![id.into()],
        title: title.clone(),
        origin: Origin::Session,
        document_sha256: Some(sha256.into()),
        start_line: slice.start_line,
        pages: Vec::new(),
        text: slice.text,
    }
}
