//! Decodes one session log, as a stream, into the messages of its conversation.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::lines::{Lines, MAX_ROW_BYTES, split};
use super::rows::{
    Attempt, Body, Called, Content, Dispatched, Row, SeedEnded, Titled, TurnStarted, row_type, without_stream,
};
use crate::extract::DAMAGED;
use crate::{Cancel, Code, Error, Result};

/// The newest format whose rows are known. Later ones are read as if they were this one.
const NEWEST_FORMAT: u32 = 4;
/// The most memory that one conversation may take when it is held whole, in bytes.
const MAX_CONVERSATION_BYTES: usize = 256 << 20;
/// The most that is kept, in bytes, of the streamed pieces of one answer.
const MAX_STREAMED_BYTES: usize = 32 << 20;
/// The most calls that may await their results at once.
const MAX_OPEN_CALLS: usize = 4096;

/// A log's first line.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    /// The session's id.
    pub id: String,
    /// The format of the log.
    pub version: u32,
    /// Epoch milliseconds.
    pub created_at: Option<i64>,
    /// The session's workspace.
    pub cwd: Option<PathBuf>,
    /// The session that this one was forked from or started by.
    pub parent_session: Option<String>,
    /// `subagent` for a session that an agent started.
    pub origin: Option<String>,
    /// Up to v1: how many leading events were copied from the parent.
    seed_length: Option<u64>,
}

/// What a message is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MessageKind {
    /// What the person sent.
    Human,
    /// What the host or a plugin injected in the user's role.
    Context,
    /// The model's text in one step, without its reasoning.
    Assistant,
    /// An answer that broke off while it streamed, and so never became a message.
    Unfinished,
    /// A tool's result.
    Tool(ToolCall),
}

/// The call that a result answers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// Empty when the log has the result without the call.
    pub name: String,
    /// JSON text, as the model wrote it.
    pub arguments: String,
    /// Whether the result is an error.
    pub failed: bool,
    /// Whether a Code Mode program made the call. The model then saw only what the program returned.
    pub nested: bool,
}

/// One message of a conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// Who or what it is from.
    pub kind: MessageKind,
    /// The host's id, which survives forks and format upgrades.
    pub id: Option<String>,
    /// Epoch milliseconds.
    pub time: Option<i64>,
    /// Counted from 1; 0 before the first turn.
    pub turn: u32,
    /// The text blocks, a line feed between them.
    pub text: String,
    /// The names of the files and images that the host attached.
    pub files: Vec<String>,
}

/// What is known of a log only once it has been read to its end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline {
    /// The latest title.
    pub title: Option<String>,
    /// How many leading messages were copied from the parent session.
    pub inherited: usize,
    /// Whether the log ends in the middle of a frame or a row.
    pub torn: bool,
    /// What may be missing from the messages, and why.
    pub warnings: Vec<String>,
}

/// A whole conversation.
#[derive(Debug, Clone, PartialEq)]
pub struct Conversation {
    /// The log's first line.
    pub header: Header,
    /// In order. The first `outline.inherited` are the parent's.
    pub messages: Vec<Message>,
    /// Its title and state.
    pub outline: Outline,
}

/// A log whose header has been read.
pub struct Log<R = File> {
    /// The log's first line.
    pub header: Header,
    path: PathBuf,
    lines: Lines<R>,
}

impl Log {
    /// Opens a log file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(File::open(path).map_err(Error::reading(path))?, path)
    }
}

impl<R: Read + Send> Log<R> {
    /// Reads the header from `input`. `path` names the log in errors.
    pub fn new(input: R, path: &Path) -> Result<Self> {
        let mut lines = Lines::new(input).map_err(unreadable(path))?;
        let first = lines.next_line().map_err(unreadable(path))?.unwrap_or_default();
        let first = first.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(first);
        let header = serde_json::from_slice(first).ok().filter(|_| row_type(first).as_deref() == Some(b"session"));
        let header = header.ok_or_else(|| {
            DAMAGED.error(format!("{} does not start with a session header, so it is no session log.", path.display()))
        })?;
        Ok(Self { header, path: path.into(), lines })
    }

    /// Hands each message to `visit`, in order, holding only a few rows at a time.
    pub fn stream(&mut self, cancel: &Cancel, visit: impl FnMut(Message) -> Result<()>) -> Result<Outline> {
        let mut decoder = Decoder::new(&self.header, visit);
        let decoded = self.lines.in_batches(|batch| match cancel.is_cancelled() {
            true => Err(Error::aborted()),
            false => split(batch).try_for_each(|line| decoder.line(line)),
        });
        decoded.map_err(unreadable(&self.path))??;
        decoder.outline.torn |= self.lines.ended_inside_frame();
        decoder.finish(self.header.version)
    }

    /// Reads the whole conversation into memory.
    pub fn read(mut self, cancel: &Cancel) -> Result<Conversation> {
        let mut messages = Vec::new();
        let outline = self.stream_to_keep(cancel, |message| messages.push(message))?;
        Ok(Conversation { header: self.header, messages, outline })
    }

    /// Like `stream`, for a caller that keeps every message: fails when they would take too much memory.
    pub(super) fn stream_to_keep(&mut self, cancel: &Cancel, mut keep: impl FnMut(Message)) -> Result<Outline> {
        let mut bytes = 0;
        self.stream(cancel, |message| {
            let arguments = if let MessageKind::Tool(call) = &message.kind { call.arguments.len() } else { 0 };
            bytes += size_of::<Message>() + message.text.len() + arguments;
            if bytes > MAX_CONVERSATION_BYTES {
                return Err(Code::TOO_LARGE.error(format!(
                    "this conversation is over {} MB of text. Read it in pages with kb_ingest_session.",
                    MAX_CONVERSATION_BYTES >> 20
                )));
            }
            keep(message);
            Ok(())
        })
    }
}

/// For `map_err` after reading the lines of the log at `path`.
pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::InvalidData => {
            DAMAGED.error(format!("the session log {} is corrupt ({error}). Restore it from a backup.", path.display()))
        }
        io::ErrorKind::FileTooLarge => Code::TOO_LARGE.error(format!(
            "{} has a row over {} MB, which no host writes.",
            path.display(),
            MAX_ROW_BYTES >> 20
        )),
        _ => Error::reading(path)(error),
    }
}

/// Turns rows into messages.
struct Decoder<Visit> {
    visit: Visit,
    outline: Outline,
    seed_length: u64,
    turn: u32,
    messages: usize,
    unreadable_rows: usize,
    open_calls: HashMap<String, Called>,
    /// The rows that streamed this step's answer. They are parsed only if no message follows.
    streamed: Vec<u8>,
}

impl<Visit: FnMut(Message) -> Result<()>> Decoder<Visit> {
    fn new(header: &Header, visit: Visit) -> Self {
        Self {
            visit,
            outline: Outline::default(),
            seed_length: header.seed_length.unwrap_or(0),
            turn: 0,
            messages: 0,
            unreadable_rows: 0,
            open_calls: HashMap::new(),
            streamed: Vec::new(),
        }
    }

    fn line(&mut self, line: &[u8]) -> Result<()> {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        if !line.ends_with(b"\n") && serde_json::from_slice::<IgnoredAny>(line).is_err() {
            self.outline.torn = true;
            return Ok(());
        }
        match row_type(line).as_deref() {
            Some(b"assistant/chunk" | b"text-chunks" | b"assistant/attempt") => {
                if self.streamed.len() < MAX_STREAMED_BYTES {
                    self.streamed.extend_from_slice(line);
                }
                Ok(())
            }
            Some(b"user/message" | b"steering/message") => self.row(line, Self::user_message),
            Some(b"assistant/message") => match without_stream(line).filter(|row| !row.is_replacement()) {
                Some(row) => self.assistant_message(row),
                None => self.row(line, Self::assistant_message),
            },
            Some(b"tool/call") => self.row(line, Self::tool_call),
            Some(b"tool/result") => self.row(line, Self::tool_result),
            Some(b"tool/code-dispatch" | b"tool/ptc-dispatch") => self.row(line, Self::nested_call),
            Some(b"step/end" | b"turn/end") => self.row(line, |this, row: Row<IgnoredAny>| this.end_step(row.seq)),
            Some(b"turn/start") => self.row(line, |this, row: Row<TurnStarted>| {
                this.turn = row.data.turn;
                Ok(())
            }),
            Some(b"session/title") => self.row(line, |this, row: Row<Titled>| {
                this.outline.title = Some(row.data.title.0);
                Ok(())
            }),
            Some(b"session/end-seed") => self.row(line, |this, row: Row<SeedEnded>| {
                if row.data.inherited == Some(true) {
                    this.outline.inherited = this.messages;
                }
                Ok(())
            }),
            Some(_) => Ok(()),
            None => {
                self.unreadable_rows += 1;
                Ok(())
            }
        }
    }

    fn row<Data: DeserializeOwned>(
        &mut self,
        line: &[u8],
        handle: impl FnOnce(&mut Self, Row<Data>) -> Result<()>,
    ) -> Result<()> {
        match serde_json::from_slice::<Row<Data>>(line) {
            Ok(row) if row.is_replacement() => {}
            Ok(row) => handle(self, row)?,
            Err(_) => self.unreadable_rows += 1,
        }
        Ok(())
    }

    fn user_message(&mut self, row: Row<Body>) -> Result<()> {
        let body = row.data.unwrapped();
        let human = body.source.is_none_or(|source| source.kind == "user");
        let kind = if human { MessageKind::Human } else { MessageKind::Context };
        self.emit(kind, body.id, body.content, (row.seq, row.time))
    }

    fn assistant_message(&mut self, row: Row<Body>) -> Result<()> {
        self.streamed.clear();
        let body = row.data.unwrapped();
        self.emit(MessageKind::Assistant, body.id, body.content, (row.seq, row.time))
    }

    fn tool_call(&mut self, row: Row<Called>) -> Result<()> {
        if self.open_calls.len() == MAX_OPEN_CALLS {
            self.open_calls.clear();
        }
        self.open_calls.insert(row.data.call_id.clone(), row.data);
        Ok(())
    }

    fn tool_result(&mut self, row: Row<Body>) -> Result<()> {
        let body = row.data.unwrapped();
        let called = body.call_id().and_then(|id| self.open_calls.remove(id));
        let (name, arguments) = called.map(|called| (called.name.0, called.arguments.0)).unwrap_or_default();
        let call = ToolCall { name, arguments, failed: body.failed(), nested: false };
        self.emit(MessageKind::Tool(call), body.id, body.content, (row.seq, row.time))
    }

    fn nested_call(&mut self, row: Row<Dispatched>) -> Result<()> {
        let Dispatched { name, arguments, content, is_error } = row.data;
        let arguments = arguments.map(|json| json.get().into()).unwrap_or_default();
        let call = ToolCall { name: name.0, arguments, failed: is_error == Some(true), nested: true };
        self.emit(MessageKind::Tool(call), None, content, (row.seq, row.time))
    }

    fn end_step(&mut self, seq: Option<u64>) -> Result<()> {
        let mut attempt = Attempt::default();
        split(&self.streamed).filter_map(|line| serde_json::from_slice(line).ok()).for_each(|piece| attempt.add(piece));
        self.streamed.clear();
        self.emit(MessageKind::Unfinished, None, Content { text: attempt.text, ..Content::default() }, (seq, None))
    }

    fn emit(
        &mut self,
        kind: MessageKind,
        id: Option<String>,
        Content { text, files, .. }: Content,
        (seq, time): (Option<u64>, Option<f64>),
    ) -> Result<()> {
        if text.trim_start().is_empty() && files.is_empty() && !matches!(kind, MessageKind::Tool(_)) {
            return Ok(());
        }
        self.messages += 1;
        if seq.is_some_and(|seq| seq < self.seed_length) {
            self.outline.inherited = self.messages;
        }
        (self.visit)(Message { kind, id, time: time.map(|time| time as i64), turn: self.turn, text, files })
    }

    fn finish(mut self, version: u32) -> Result<Outline> {
        self.end_step(None)?;
        if version > NEWEST_FORMAT {
            self.outline.warnings.push(format!(
                "The log has format {version}, newer than {NEWEST_FORMAT}. It was read on a best-effort basis."
            ));
        }
        if self.unreadable_rows > 0 {
            self.outline.warnings.push(format!("Rows left out as unreadable: {}.", self.unreadable_rows));
        }
        Ok(self.outline)
    }
}
