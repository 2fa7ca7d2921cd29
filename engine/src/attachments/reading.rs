//! Reads an attachment as text: a page at a time, or the passages that answer a query.

use std::ops::Range;

use super::Attachments;
use super::passages::{self, Found};
use super::records::{Attachment, StoredAttachment};
use super::texts::{Slice, Text, file_type};
use crate::citations::{Origin, Shown};
use crate::extract::{FileClass, PageAnchor, PageUnit};
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// The most pages, slides or sheets in one read, each of which is shown under a label of its own.
const MAX_PAGES_PER_READ: usize = 25;

/// What to read.
#[apply(wire)]
#[derive(Default)]
pub struct AttachmentReadRequest {
    /// The file.
    pub attachment_id: String,
    /// Where to start, in UTF-8 bytes of the text.
    pub offset: Option<u64>,
    /// The most bytes of text to give.
    pub limit: Option<u64>,
    /// Asks for the best passages instead.
    pub query: Option<String>,
    /// Keeps to one page, slide or sheet, counted from 1.
    pub page: Option<u32>,
    /// Overrides the detected encoding of a text file.
    pub encoding: Option<String>,
    /// The most bytes of text that the caller is able to show.
    pub room: Option<u64>,
    /// Whether the caller may write into the workspace.
    pub may_mirror: bool,
}

/// What a file holds.
#[apply(wire)]
#[derive(Default)]
pub struct AttachmentOutline {
    /// What the file is, for a person: `PDF document`, `ZIP archive`.
    pub kind: String,
    /// Whether it is of a kind that has no text.
    pub binary: bool,
    /// Whether it is a picture that a model can be shown.
    pub image: bool,
    /// The length of its text in UTF-8 bytes.
    pub total: u64,
    /// The lines of its text.
    pub total_lines: u32,
    /// Its pages, slides or sheets.
    pub total_pages: Option<u32>,
    /// What `total_pages` counts.
    pub page_unit: Option<PageUnit>,
    /// The encoding that a text file was read in.
    pub encoding: Option<String>,
    /// What could not be read.
    pub warnings: Vec<String>,
}

/// An exact slice of an attachment's text, on one page.
#[apply(wire)]
pub struct AttachmentPassage {
    /// Where it starts, in UTF-8 bytes of the text.
    pub offset: u64,
    /// Its first line, counted from 1.
    pub start_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its page, slide or sheet.
    pub page: Option<u32>,
    /// The slice.
    pub text: String,
}

/// The result of a read.
#[apply(wire)]
#[derive(Default)]
pub struct AttachmentPage {
    /// The file's own id, whatever it was asked for by.
    pub attachment_id: String,
    /// The file's name.
    pub name: String,
    /// Its media type.
    pub media_type: String,
    /// Its size in bytes.
    pub size: u64,
    /// What it holds.
    #[serde(flatten)]
    pub outline: AttachmentOutline,
    /// Where `text` starts, in UTF-8 bytes.
    pub offset: u64,
    /// Where the next page starts, if there is one.
    pub next_offset: Option<u64>,
    /// Whether more text follows.
    pub more: bool,
    /// The line on which `text` starts, counted from 1.
    pub start_line: Option<u32>,
    /// The line on which it ends.
    pub end_line: Option<u32>,
    /// The pages, slides or sheets that it lies on.
    pub pages: Option<Vec<PageAnchor>>,
    /// An exact slice of the text. Empty for a binary file, and for a query.
    pub text: String,
    /// For a query: the best passages, best first.
    pub passages: Option<Vec<AttachmentPassage>>,
    /// For a query: whether even the best passage has only a small part of it.
    pub weak: Option<bool>,
    /// A copy of the whole text, as a path from the workspace.
    pub mirror_path: Option<String>,
}

fn outline_of(file: &StoredAttachment, text: Option<&Text>) -> Result<AttachmentOutline> {
    let kind = file_type(file)?;
    let image = kind.class == FileClass::Image;
    let bare = AttachmentOutline { kind: kind.label.into(), binary: text.is_none(), image, ..Default::default() };
    let Some(Text { index, .. }) = text else { return Ok(bare) };
    Ok(AttachmentOutline {
        total: index.bytes,
        total_lines: index.lines,
        total_pages: index.pages().last().map(|(anchor, _)| anchor.page),
        page_unit: index.document.page_unit,
        encoding: index.document.encoding.clone(),
        warnings: index.document.warnings.clone(),
        ..bare
    })
}

/// The bytes of one page, or of the whole text.
fn scope(text: &Text, page: Option<u32>) -> Result<Range<u64>> {
    let Some(page) = page else { return Ok(0..text.index.bytes) };
    let found = text.index.pages().find(|(anchor, _)| anchor.page == page);
    found.map(|(_, range)| range).ok_or_else(|| {
        Code::INVALID_ARGS.error(match text.index.pages().last() {
            Some((last, _)) => format!("there is no page {page}: this file's pages run to {}.", last.page),
            None => "this file has no pages. Read it by offset, or give a query.".into(),
        })
    })
}

/// The slice that a read by offset gives. Unless its length was asked for, it ends with a line where it can.
fn next_slice(text: &Text, scope: Range<u64>, request: &AttachmentReadRequest, limit: u64) -> Result<Slice> {
    let start = request.offset.unwrap_or_default().max(scope.start);
    if start > scope.end {
        let message = format!("offset {start} is past the end, which is at {}. Give a smaller one.", scope.end);
        return Err(Code::INVALID_ARGS.error(message));
    }
    let too_many_pages = text.index.pages_in(start..scope.end).nth(MAX_PAGES_PER_READ);
    let end = too_many_pages.map_or(scope.end, |(_, page)| page.start);
    let mut slice = text.slice(start..end.min(start.saturating_add(limit)))?;
    if request.limit.is_none() && slice.end() < end {
        slice.end_with_line();
    }
    Ok(slice)
}

fn receipt(attachment: &Attachment, text: &Text, slice: &Slice) -> Shown {
    Shown {
        source: attachment.source(),
        aliases: vec![attachment.name.clone(), attachment.attachment_id.clone(), attachment.sha256.clone()],
        title: Some(attachment.name.clone()),
        origin: Origin::Attachment,
        document_sha256: Some(text.index.sha256.clone()),
        start_line: slice.start_line,
        pages: text.pages_of(slice),
        text: slice.text.clone(),
    }
}

impl Attachments {
    /// Says what a file holds, extracting its text if that has not been done yet.
    pub fn outline(&self, id: &str, call: &Call) -> Result<AttachmentOutline> {
        let file = self.locate(id, None, call)?;
        outline_of(&file, self.texts.open(&file, None, call)?.as_ref())
    }

    /// Reads an attachment, and records a receipt for what it gives.
    pub fn read(&self, request: &AttachmentReadRequest, call: &Call) -> Result<AttachmentPage> {
        let file = self.locate(&request.attachment_id, None, call)?;
        let text = self.texts.open(&file, request.encoding.as_deref(), call)?;
        let attachment = &file.attachment;
        let mut page = AttachmentPage {
            attachment_id: attachment.attachment_id.clone(),
            name: attachment.name.clone(),
            media_type: attachment.media_type.clone(),
            size: attachment.size,
            outline: outline_of(&file, text.as_ref())?,
            ..AttachmentPage::default()
        };
        let Some(text) = text else { return Ok(page) };

        let scope = scope(&text, request.page)?;
        let limit = request.limit.unwrap_or(self.settings.read_chunk_bytes).min(self.settings.max_read_bytes);
        let limit = limit.min(request.room.unwrap_or(u64::MAX));
        let slices = match request.query.as_deref().filter(|query| !query.trim().is_empty()) {
            Some(query) => {
                let Found { slices, weak } = passages::find(&text, scope, query, limit, call)?;
                let passages = slices.iter().map(|slice| AttachmentPassage {
                    offset: slice.offset,
                    start_line: slice.start_line,
                    end_line: slice.end_line(),
                    page: text.pages_of(slice).first().map(|anchor| anchor.page),
                    text: slice.text.clone(),
                });
                (page.passages, page.weak) = (Some(passages.collect()), Some(weak));
                slices
            }
            None => {
                let slice = next_slice(&text, scope, request, limit)?;
                page.more = slice.end() < text.index.bytes;
                (page.offset, page.next_offset) = (slice.offset, page.more.then(|| slice.end()));
                (page.start_line, page.end_line) = (Some(slice.start_line), Some(slice.end_line()));
                page.pages = text.index.document.pages.is_some().then(|| text.pages_of(&slice));
                page.text = slice.text.clone();
                vec![slice]
            }
        };
        let threshold = self.settings.read_mirror_threshold;
        if request.may_mirror && threshold > 0 && text.index.bytes > threshold {
            // The mirror is a convenience: a read succeeds without it.
            page.mirror_path = self.mirror(attachment, &text, call).ok();
        }
        call.check()?;
        let shown = slices.iter().filter(|slice| !slice.text.is_empty());
        self.receipts.record(&call.caller, shown.map(|slice| receipt(attachment, &text, slice)).collect());
        Ok(page)
    }
}
