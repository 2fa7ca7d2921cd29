//! A conversation as one text, which has lines to cite, and the pages that the model reads it in.

use std::fmt::Write;
use std::ops::Range;

use sha2::{Digest, Sha256};

use super::log::{Log, Message, MessageKind, Outline};
use crate::text::count_breaks;
use crate::{Cancel, Code, Result};

/// The most text on one page, in bytes.
pub(super) const PAGE_BYTES: usize = 40_000;
/// A tool's result that is longer than this, in bytes, is shown by its two ends.
const LONG_RESULT: usize = 6000;
const KEPT_HEAD: usize = 3000;
const KEPT_TAIL: usize = 1500;

/// A message as the transcript has it: a heading, the text and a blank line. `None` for what it leaves out.
fn render(message: &Message) -> Option<String> {
    let mut section = String::with_capacity(message.text.len() + 64);
    let _ = match &message.kind {
        MessageKind::Human => writeln!(section, "## User"),
        MessageKind::Assistant => writeln!(section, "## Assistant"),
        MessageKind::Unfinished => writeln!(section, "## Assistant (interrupted)"),
        MessageKind::Tool(call) if !call.nested => {
            let outcome = if call.failed { "Failed" } else { "Result" };
            writeln!(section, "## Tool {}\n{}\n### {outcome}", call.name, call.arguments)
        }
        MessageKind::Tool(_) | MessageKind::Context => return None,
    };
    for file in &message.files {
        let _ = writeln!(section, "[attached: {file}]");
    }
    section.push_str(message.text.trim_end());
    section.push_str("\n\n");
    Some(section)
}

/// One message's part of the transcript.
pub(super) struct Section<'a> {
    pub message: &'a Message,
    /// The message's place among all of the log's, from 0.
    pub index: usize,
    pub text: &'a str,
    /// Where it starts, in bytes.
    pub offset: usize,
    /// Its first line, counted from 1.
    pub line: u32,
}

/// What is known of a transcript at its end.
pub(super) struct Whole {
    /// In bytes.
    pub length: usize,
    pub sha256: String,
    pub outline: Outline,
}

/// Hands each section to `visit`, in order, holding one at a time.
pub(super) fn walk(log: &mut Log, cancel: &Cancel, mut visit: impl FnMut(Section)) -> Result<Whole> {
    let (mut hash, mut index, mut offset, mut line) = (Sha256::new(), 0, 0, 1);
    let outline = log.stream(cancel, |message| {
        if let Some(text) = render(&message) {
            visit(Section { message: &message, index, text: &text, offset, line });
            hash.update(&text);
            offset += text.len();
            line += count_breaks(&text);
        }
        index += 1;
        Ok(())
    })?;
    Ok(Whole { length: offset, sha256: hex::encode(hash.finalize()), outline })
}

/// The sections that start within `bytes`.
pub(super) fn slice(log: &mut Log, bytes: &Range<usize>, cancel: &Cancel) -> Result<String> {
    let mut text = String::with_capacity(bytes.len());
    walk(log, cancel, |section| text.extend(bytes.contains(&section.offset).then_some(section.text)))?;
    Ok(text)
}

/// An exact slice of the transcript.
pub(super) struct Slice {
    /// Counted from 1.
    pub start_line: u32,
    pub text: String,
}

/// One page of a transcript.
#[derive(Default)]
pub(super) struct Page {
    /// The slices, with a line in place of each gap between them.
    pub text: String,
    pub slices: Vec<Slice>,
    /// Where the next page starts, in bytes.
    pub next_offset: Option<usize>,
}

/// Reads the page that starts `offset` bytes into the transcript.
pub(super) fn page(log: &mut Log, offset: usize, cancel: &Cancel) -> Result<(Page, Whole)> {
    let mut page = Page::default();
    let whole = walk(log, cancel, |section| {
        if page.next_offset.is_none() && section.offset + section.text.len() > offset {
            page.add(&section, offset);
        }
    })?;
    if offset > whole.length {
        let length = whole.length;
        return Err(Code::INVALID_ARGS.error(format!("offset {offset} is past the transcript's {length} bytes.")));
    }
    Ok((page, whole))
}

impl Page {
    /// Takes what fits of a section, from the page's `offset` on.
    fn add(&mut self, &Section { message, text: section, offset: base, line, .. }: &Section, offset: usize) {
        let line_at = |at: usize| line + count_breaks(&section[..at]);
        let start = section.floor_char_boundary(offset.saturating_sub(base));
        // An offset inside a long result is a request to see it whole.
        let abridged = matches!(message.kind, MessageKind::Tool(_)) && start == 0 && section.len() > LONG_RESULT;
        let length = if abridged { LONG_RESULT } else { section.len() - start };
        if self.text.len() + length > PAGE_BYTES && !self.text.is_empty() {
            self.next_offset = Some(base);
        } else if abridged {
            let (head, tail) = (cut(section, 0, KEPT_HEAD), cut(section, 0, section.len() - KEPT_TAIL));
            self.show(&section[..head], line, false);
            let (left_out, resume) = (tail - head, base + head);
            let gap = if self.text.ends_with('\n') { "" } else { "\n" };
            let _ = writeln!(
                self.text,
                "{gap}[{left_out} bytes left out, up to line {}; offset {resume} shows them]",
                line_at(tail)
            );
            self.show(&section[tail..], line_at(tail), true);
        } else {
            let end = if length > PAGE_BYTES { cut(section, start, start + PAGE_BYTES) } else { section.len() };
            self.show(&section[start..end], line_at(start), false);
            self.next_offset = (end < section.len()).then_some(base + end);
        }
    }

    fn show(&mut self, text: &str, start_line: u32, after_gap: bool) {
        self.text.push_str(text);
        match self.slices.last_mut() {
            Some(last) if !after_gap => last.text.push_str(text),
            _ => self.slices.push(Slice { start_line, text: text.into() }),
        }
    }
}

/// A place after `start` and not after `limit` to cut `text`: the end of a line if one is near, else of a character.
fn cut(text: &str, start: usize, limit: usize) -> usize {
    let limit = text.floor_char_boundary(limit);
    let near = limit.saturating_sub(500).max(start);
    memchr::memrchr(b'\n', &text.as_bytes()[near..limit]).map_or(limit, |at| near + at + 1)
}
