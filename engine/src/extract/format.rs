//! Chooses the converter for some bytes, and runs it.

use super::decode::{decode, plain_text};
use super::sniff::{self, FileClass, SNIFF_BYTES, sniff};
use super::{
    DAMAGED, Document, HtmlRendering, ReadHints, UNSUPPORTED_FORMAT, feed, html, notebook, office, package, pdf,
    rich_text,
};
use crate::Result;

/// Which converter a source needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// None: the text is the document.
    Text,
    Html,
    /// A feed or other XML from the web.
    Xml,
    Notebook,
    Pdf,
    RichText,
    /// A ZIP archive: Office Open XML, OpenDocument or EPUB.
    Package,
    /// A compound file: Office 97 to 2003, or a later Office file that is locked.
    Compound,
}

impl Format {
    /// Looks at the first bytes only. Fails for what has no text.
    pub fn of(bytes: &[u8], hints: &ReadHints) -> Result<Self> {
        let extension = sniff::extension(hints.name.as_deref());
        let file = sniff(bytes, hints.name.as_deref());
        match file.class {
            _ if bytes.starts_with(sniff::ZIP_SIGNATURE) => Ok(Self::Package),
            _ if file == sniff::PDF => Ok(Self::Pdf),
            _ if file == sniff::RTF => Ok(Self::RichText),
            FileClass::Document => Ok(Self::Compound),
            _ if bytes.is_empty() && sniff::named_document(&extension).is_some() => {
                Err(DAMAGED.error("the file is empty. Download or save it again."))
            }
            // Unknown bytes may be UTF-16, which decoding finds out.
            _ if file.class == FileClass::Text || file == sniff::UNKNOWN => Self::of_text(bytes, hints, &extension),
            _ => Err(UNSUPPORTED_FORMAT.error(format!("this file ({}) has no text to read.", file.label))),
        }
    }

    fn of_text(bytes: &[u8], hints: &ReadHints, extension: &str) -> Result<Self> {
        let served = hints.content_type.as_deref().unwrap_or_default().to_ascii_lowercase();
        let served = served.split(';').next().unwrap_or_default().trim();
        if extension == "ipynb" || served == "application/x-ipynb+json" {
            return Ok(Self::Notebook);
        }
        // Many a web application exports its "Excel" and "Word" files as HTML.
        let poses_as_document = sniff::named_document(extension).is_some();
        if hints.html == HtmlRendering::Source && !poses_as_document {
            return Ok(Self::Text);
        }
        let head = decode(&bytes[..bytes.len().min(SNIFF_BYTES)], hints, None)?.text.trim_start().to_ascii_lowercase();
        let is_fetched = hints.url.is_some();
        let is_unlabelled = matches!(served, "" | "application/octet-stream") && (is_fetched || extension.is_empty());
        let is_feed = head.starts_with("<?xml") && (head.contains("<rss") || head.contains("<feed"));
        Ok(
            if is_fetched && (is_feed || (served.ends_with("xml") && !served.contains("xhtml") && !starts_html(&head)))
            {
                Self::Xml
            } else if served.contains("html")
                || (matches!(extension, "html" | "htm" | "xhtml") && !(is_fetched && served == "text/plain"))
                || ((is_unlabelled || poses_as_document || (is_fetched && served.ends_with("xml")))
                    && starts_html(&head))
            {
                Self::Html
            } else {
                Self::Text
            },
        )
    }

    /// Converts in this process, which should be a parser process.
    pub fn read(self, bytes: Vec<u8>, hints: &ReadHints) -> Result<Document> {
        match self {
            Self::Text => plain_text(&bytes, hints),
            Self::Html => html::read(&bytes, hints),
            Self::Xml => feed::read(&bytes, hints),
            Self::Notebook => notebook::read(&bytes, hints),
            Self::Pdf => pdf::read(bytes),
            Self::RichText => rich_text::read(&bytes),
            Self::Package => package::read(bytes, hints),
            Self::Compound => office::read_compound(bytes),
        }
    }
}

/// Whether lower-case text opens as HTML does.
fn starts_html(head: &str) -> bool {
    const OPENINGS: [&str; 14] = [
        "!doctype", "html", "head", "body", "meta", "title", "script", "style", "div", "p", "h1", "table", "article",
        "main",
    ];
    let first_tag = head.strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\n', '\r', '\t']).next());
    first_tag.is_some_and(|tag| OPENINGS.contains(&tag) || head.contains("<html"))
}
