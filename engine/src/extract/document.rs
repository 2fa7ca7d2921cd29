//! What the reader is told about some bytes, and what it makes of them.

use crate::wire::{apply, wire};

/// The text of one source.
#[apply(wire)]
#[derive(Default, PartialEq)]
pub struct Document {
    /// The title that the source gives itself.
    pub title: Option<String>,
    /// The publication date that the source states, as it states it.
    pub date: Option<String>,
    /// A text file's own lines, or Markdown made from any other format.
    pub text: String,
    /// Where each page, slide or sheet starts, in order.
    pub pages: Option<Vec<PageAnchor>>,
    /// What `pages` counts.
    pub page_unit: Option<PageUnit>,
    /// A short lower-case name of the format that was read: `text`, `html`, `pdf`, `docx` and so on.
    pub format: String,
    /// The character encoding that text or HTML was decoded from.
    pub encoding: Option<String>,
    /// What could not be read, such as pages that are only pictures.
    pub warnings: Vec<String>,
}

/// The start of one page, slide or sheet.
#[apply(wire)]
#[derive(PartialEq, Eq)]
pub struct PageAnchor {
    /// Counted from 1.
    pub page: u32,
    /// The page's first line in the text, counted from 1.
    pub start_line: u32,
    /// A sheet's name.
    pub name: Option<String>,
}

/// What a document is divided into.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum PageUnit {
    /// Pages of a PDF.
    Page,
    /// Slides of a presentation.
    Slide,
    /// Sheets of a workbook.
    Sheet,
}

impl Document {
    /// The page that holds `line`, which counts from 1.
    pub fn page_at(&self, line: u32) -> Option<&PageAnchor> {
        let pages = self.pages.as_deref()?;
        pages[..pages.partition_point(|anchor| anchor.start_line <= line)].last()
    }
}

/// How HTML is turned into text.
#[apply(wire)]
#[derive(Copy, Default, PartialEq, Eq)]
pub enum HtmlRendering {
    /// Not at all: a workspace's `.html` file keeps its own lines.
    #[default]
    Source,
    /// The whole body as Markdown.
    Whole,
    /// The main content as Markdown, for clips and attachments.
    Main,
    /// All visible text as plain lines, for web evidence.
    Visible,
}

/// What is known about some bytes besides the bytes.
#[apply(wire)]
#[derive(Default)]
pub struct ReadHints {
    /// The file's name.
    pub name: Option<String>,
    /// The `Content-Type` that the bytes were served or uploaded with.
    pub content_type: Option<String>,
    /// Where the bytes were fetched from.
    pub url: Option<String>,
    /// The encoding that the user named, which overrides detection.
    pub encoding: Option<String>,
    /// How to render the bytes if they are HTML.
    pub html: HtmlRendering,
    /// Keeps a text file's CRLF line ends, which otherwise become LF.
    pub keep_line_endings: bool,
}
