//! `kb_read`: lines or a page of one document.

use std::sync::Arc;

use rusqlite::Connection;

use super::disk::Freshness;
use super::paths::{Viewpoint, not_stored};
use super::record::Record;
use super::{KbKind, Knowledge, SHOWN_BYTES, body};
use crate::extract::{Document, PageAnchor, PageUnit};
use crate::text::{Lines, count_breaks};
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// What to read. With only a path, the document from its start.
#[apply(wire)]
#[derive(Default)]
pub struct KbReadRequest {
    /// As a search or a list gave it.
    pub path: String,
    /// The first line, counted from 1.
    pub start_line: Option<u32>,
    /// The last line.
    pub end_line: Option<u32>,
    /// A page, slide or sheet, counted from 1.
    pub page: Option<u32>,
    /// UTF-8 bytes of the first line to pass over, to go on within a very long line.
    pub offset: Option<u32>,
    /// Whether the caller gets the value itself, and not the text that is made of it for the model.
    pub sees_value: Option<bool>,
}

/// Whole lines: as many of those asked for as the model can be shown, and at least one.
#[apply(wire)]
pub struct KbReadResult {
    /// As the caller sees it.
    pub path: String,
    /// What it is.
    pub kind: KbKind,
    /// Its title.
    pub title: String,
    /// A clip's address.
    pub url: Option<String>,
    /// The first line given.
    pub start_line: u32,
    /// The last line given.
    pub end_line: u32,
    /// Lines in the document.
    pub total_lines: u32,
    /// Whether the document goes on after `end_line`.
    pub more: bool,
    /// The lines, with no break after the last.
    pub text: String,
    /// The pages that they lie on.
    pub pages: Option<Vec<PageAnchor>>,
    /// What `pages` counts.
    pub page_unit: Option<PageUnit>,
    /// For a line too long to show the model: the UTF-8 bytes of `text` that it is shown.
    pub shown_bytes: Option<u32>,
    /// And the `offset` at which that line goes on.
    pub next_offset: Option<u32>,
    /// Set if the file is gone, so that this is the text that it last had.
    pub missing: Option<bool>,
}

impl Knowledge {
    /// Reads part of a document. A file that has changed is read from the disk.
    pub fn read(self: &Arc<Self>, request: &KbReadRequest, call: &Call) -> Result<KbReadResult> {
        let viewpoint = Viewpoint::of(call);
        self.database.read(|connection| {
            let record = viewpoint.find(connection, &request.path)?.filter(|record| !record.removed);
            let record = record.ok_or_else(|| not_stored(&request.path))?;
            let freshness = self.freshness(&record, call)?;
            let result = match &freshness {
                Freshness::Refused(why) => Err(Code::READ_FAILED.error(format!(
                    "{} has changed and cannot be shown: {}",
                    request.path,
                    why.reason()
                ))),
                Freshness::Changed(draft) => {
                    let excerpt = |_, _| Ok((draft.document.text.as_str().into(), 1));
                    self.show(request, call, &viewpoint, &record.revised(draft), &draft.document, excerpt)
                }
                _ => {
                    let excerpt = |first, last| stored_excerpt(connection, &record, first, last, request.offset);
                    self.show(request, call, &viewpoint, &record, &record.details(connection)?, excerpt)
                }
            };
            let missing = matches!(freshness, Freshness::Missing).then_some(true);
            self.catch_up(vec![(record, freshness)]);
            Ok(KbReadResult { missing, ..result? })
        })
    }

    /// `excerpt` gives text that holds enough of two lines and those between, with the number of its first line.
    fn show<'a>(
        &self,
        request: &KbReadRequest,
        call: &Call,
        viewpoint: &Viewpoint,
        record: &Record,
        details: &Document,
        excerpt: impl FnOnce(u32, u32) -> Result<(std::borrow::Cow<'a, str>, u32)>,
    ) -> Result<KbReadResult> {
        let (start_line, last) = lines_wanted(request, details, record.lines)?;
        let (excerpt, first) = excerpt(start_line, last)?;
        let wanted = &excerpt[Lines::new(&excerpt).span(start_line - first + 1, last - first + 1)];
        let first_line = &wanted[..wanted.find('\n').unwrap_or(wanted.len())];
        let offset = first_line.floor_char_boundary(request.offset.unwrap_or(0) as usize);
        let text = whole_lines(&wanted[offset..]);
        let shown = &text[..text.floor_char_boundary(SHOWN_BYTES)];
        let end_line = start_line + count_breaks(text);

        let seen = if request.sees_value == Some(true) { text } else { shown };
        let receipt = record.receipt(viewpoint, details, start_line..=end_line, seen);
        let pages = Some(receipt.pages.clone()).filter(|pages| !pages.is_empty());
        self.receipts.record(&call.caller, vec![receipt]);
        let shown_bytes = (shown.len() < text.len()).then_some(shown.len() as u32);
        Ok(KbReadResult {
            path: viewpoint.path_of(&record.source),
            kind: record.kind,
            title: record.title.clone(),
            url: record.url(),
            start_line,
            end_line,
            total_lines: record.lines,
            more: end_line < record.lines,
            text: text.into(),
            pages,
            page_unit: details.page_unit,
            shown_bytes,
            next_offset: shown_bytes.map(|shown| offset as u32 + shown),
            missing: None,
        })
    }
}

/// The first and the last line that a request asks for.
fn lines_wanted(request: &KbReadRequest, details: &Document, total: u32) -> Result<(u32, u32)> {
    let invalid = |message: String| Err(Code::INVALID_ARGS.error(message));
    let (mut first, mut last) = (1, total);
    if let Some(page) = request.page {
        let pages = details.pages.as_deref().unwrap_or_default();
        let Some(at) = pages.iter().position(|anchor| anchor.page == page) else {
            return invalid(match pages.last() {
                Some(last) => format!("there is no page {page}; the last is {}.", last.page),
                None => "this document has no pages. Use start_line and end_line.".into(),
            });
        };
        (first, last) = (pages[at].start_line, pages.get(at + 1).map_or(total, |next| next.start_line - 1).min(total));
        if first > last {
            return Err(crate::extract::NO_TEXT_LAYER.error(format!("page {page} has no text. It may be a picture.")));
        }
    }
    let start = request.start_line.unwrap_or(first).max(first);
    let end = request.end_line.unwrap_or(last).min(last);
    if start > last {
        return invalid(format!("start_line {start} is past the last line, {last}."));
    }
    if start > end {
        return invalid(format!("end_line {end} is before the first line wanted, {start}."));
    }
    Ok((start, end))
}

/// As many lines as fit, and at least one.
fn whole_lines(text: &str) -> &str {
    if text.len() <= SHOWN_BYTES {
        return text;
    }
    let end = memchr::memrchr(b'\n', &text.as_bytes()[..=SHOWN_BYTES]).or_else(|| text.find('\n'));
    &text[..end.unwrap_or(text.len())]
}

/// Reads no more of a long text than a result can hold, finding the place by its chunks.
fn stored_excerpt<'a>(
    connection: &Connection,
    record: &Record,
    first: u32,
    last: u32,
    offset: Option<u32>,
) -> Result<(std::borrow::Cow<'a, str>, u32)> {
    let chunks = body::chunks(connection, record.id)?;
    let before = chunks[..chunks.partition_point(|chunk| chunk.start_line < first)].last();
    let (start, line) = before.map_or((0, 1), |chunk| (chunk.range.start, chunk.start_line));
    let later = &chunks[chunks.partition_point(|chunk| chunk.start_line <= first)..];
    let enough = later.first().map_or(0, |chunk| chunk.range.start) + SHOWN_BYTES + offset.unwrap_or(0) as usize;
    let beyond = later.iter().find(|chunk| chunk.start_line > last || chunk.range.start > enough);
    let end = beyond.map_or(record.bytes as usize, |chunk| chunk.range.end);
    Ok((body::read(connection, record.id, start..end)?.into(), line))
}
