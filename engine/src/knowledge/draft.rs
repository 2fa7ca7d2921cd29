//! Makes a document ready for storing. This is the costly part, and it needs no transaction.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::index::{Rows, Searchable};
use super::{KbFileReport, KbKind, KbStatus, body};
use crate::extract::Document;
use crate::store::now_ms;
use crate::text::{Chunk, Chunking, Outline, count_breaks};
use crate::{Code, Result};

/// Bytes of text in one document.
const MAX_TEXT: usize = 256 << 20;
/// Characters of a title.
const MAX_TITLE: usize = 200;

/// A document that is not stored yet.
pub(super) struct Draft {
    pub source: String,
    pub kind: KbKind,
    pub title: String,
    pub document: Document,
    pub sha256: [u8; 32],
    pub chunking: Chunking,
    pub chunks: Vec<Chunk>,
    /// For a file, its stamp when it was read.
    pub stamp: Option<i64>,
    /// The encoding that the user named.
    pub encoding: Option<String>,
    pub updated_at: i64,
    /// The compressed text and the index rows, where they were made ahead of the transaction.
    pub blocks: Option<Vec<Vec<u8>>>,
    pub rows: Option<Rows>,
}

impl Draft {
    /// `name` is the title of a document that gives itself none.
    pub fn new(source: String, kind: KbKind, name: &str, document: Document, chunking: Chunking) -> Result<Self> {
        if document.text.len() > MAX_TEXT {
            return Err(Code::TOO_LARGE.error("it has over 256 MiB of text. Split it, and import the parts."));
        }
        let outline = outline_of(&source, &document.format, &document.text);
        let own = document.title.as_deref().filter(|title| !title.trim().is_empty());
        let title = own.or_else(|| front_matter_title(&document.text)).or(outline.title()).unwrap_or(name);
        Ok(Self {
            title: one_line(title),
            sha256: Sha256::digest(&document.text).into(),
            chunks: chunking.cut(&document.text, &outline, document.pages.as_deref().unwrap_or_default()),
            source,
            kind,
            document,
            chunking,
            stamp: None,
            encoding: None,
            updated_at: now_ms(),
            blocks: None,
            rows: None,
        })
    }

    pub fn searchable(&self) -> Searchable<'_> {
        Searchable::new(&self.source, &self.title, &self.document, &self.chunks)
    }

    pub fn take_blocks(&mut self) -> Result<Vec<Vec<u8>>> {
        self.blocks.take().map_or_else(|| body::compress(&self.document.text), Ok)
    }

    pub fn lines(&self) -> u32 {
        line_count(&self.document.text)
    }

    pub fn report(&self, status: KbStatus) -> KbFileReport {
        KbFileReport {
            title: Some(self.title.clone()),
            encoding: self.document.encoding.clone(),
            warnings: Some(self.document.warnings.clone()).filter(|warnings| !warnings.is_empty()),
            ..KbFileReport::new(self.source.clone(), status, self.chunks.len() as u32)
        }
    }
}

/// A title or a tag: on one line, and not too long.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    words.take(MAX_TITLE).collect::<String>().trim_end().into()
}

/// A final `\n` starts no further line.
pub(super) fn line_count(text: &str) -> u32 {
    count_breaks(text) + u32::from(!text.is_empty() && !text.ends_with('\n'))
}

/// The headings of a text, unless it is a kind of file in which `#` starts a comment.
pub(super) fn outline_of<'a>(source: &str, format: &str, text: &'a str) -> Outline<'a> {
    const PROSE: [&str; 6] = ["md", "markdown", "mdx", "qmd", "rmd", "txt"];
    let extension = Path::new(source).extension().unwrap_or_default();
    let is_prose = format != "text" || PROSE.iter().any(|known| extension.eq_ignore_ascii_case(known));
    if is_prose { Outline::new(text) } else { Outline::default() }
}

fn front_matter_title(text: &str) -> Option<&str> {
    let mut fields = text.strip_prefix("---\n")?.lines().take(50).take_while(|line| *line != "---");
    let title = fields.find_map(|line| line.strip_prefix("title:"))?.trim().trim_matches(['"', '\'']);
    Some(title).filter(|title| title.chars().any(char::is_alphanumeric))
}
