//! Tells what a file is from its first bytes.

use std::path::Path;

use encoding_rs::Encoding;
use memchr::memmem;

/// How many leading bytes [`sniff`] looks at.
pub const SNIFF_BYTES: usize = 8192;

/// What can be done with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileClass {
    /// Plain text in some encoding, HTML and notebooks included.
    Text,
    /// A container that the reader converts, such as a PDF. Reading it may still fail.
    Document,
    /// A PNG, JPEG, GIF or WebP picture, which a model can be shown.
    Image,
    /// Anything else. It has no text to read.
    Binary,
}

/// What a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileType {
    /// Its media type, without parameters.
    pub media_type: &'static str,
    /// Its name for a person, without an article: `PDF document`, `ZIP archive`.
    pub label: &'static str,
    /// What can be done with it.
    pub class: FileClass,
}

impl FileType {
    /// Whether the reader takes such a file.
    pub fn is_readable(&self) -> bool {
        matches!(self.class, FileClass::Text | FileClass::Document)
    }
}

pub(super) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
pub(super) const COMPOUND_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
pub(super) const PDF: FileType = document("application/pdf", "PDF document");
pub(super) const RTF: FileType = document("application/rtf", "RTF document");
pub(super) const UNKNOWN: FileType = binary("application/octet-stream", "binary file");

const DOCX: FileType =
    document("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "Word document");
const XLSX: FileType = document("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "Excel workbook");
const PPTX: FileType =
    document("application/vnd.openxmlformats-officedocument.presentationml.presentation", "PowerPoint presentation");
const EPUB: FileType = document("application/epub+zip", "EPUB book");
const ODT: FileType = document("application/vnd.oasis.opendocument.text", "OpenDocument text");
const ODS: FileType = document("application/vnd.oasis.opendocument.spreadsheet", "OpenDocument spreadsheet");
const ODP: FileType = document("application/vnd.oasis.opendocument.presentation", "OpenDocument presentation");
const OFFICE: FileType = document(UNKNOWN.media_type, "Office document");

const fn document(media_type: &'static str, label: &'static str) -> FileType {
    FileType { media_type, label, class: FileClass::Document }
}

const fn binary(media_type: &'static str, label: &'static str) -> FileType {
    FileType { media_type, label, class: FileClass::Binary }
}

/// Identifies a file from its first [`SNIFF_BYTES`] bytes; more may be given.
///
/// The bytes decide. The name only says which kind of text a text is, and which kind of Office
/// file a container is when its first bytes do not.
pub fn sniff(bytes: &[u8], name: Option<&str>) -> FileType {
    let head = &bytes[..bytes.len().min(SNIFF_BYTES)];
    let extension = extension(name);
    if head.starts_with(ZIP_SIGNATURE) {
        return archive(head, &extension);
    }
    if head.starts_with(COMPOUND_SIGNATURE) {
        return named_document(&extension).filter(|named| *named != PDF).unwrap_or(OFFICE);
    }
    if head.starts_with(br"{\rtf1") {
        return RTF;
    }
    let is_text = Encoding::for_bom(head).is_some() || looks_like_text(head);
    // Servers and mail programs put junk before a PDF's header, but a note may also quote that header.
    let pdf_header = memmem::find(&head[..head.len().min(1024)], b"%PDF-");
    if pdf_header.is_some_and(|at| head[..at].trim_ascii().is_empty() || extension == "pdf") {
        return PDF;
    }
    // Text comes before signatures, because many are ordinary words: `BM`, `MZ`, `ID3`.
    if is_text { text(&extension) } else { signed(head) }
}

/// A name's extension in lower case, or nothing.
pub(super) fn extension(name: Option<&str>) -> String {
    name.and_then(|name| Path::new(name).extension()?.to_str()).unwrap_or_default().to_ascii_lowercase()
}

/// Whether bytes have no NUL, and hardly any control character that text has no use for.
pub(super) fn looks_like_text(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| matches!(byte, 1..=6 | 14..=25 | 28..=31)).count();
    memchr::memchr(0, head).is_none() && controls * 20 <= head.len().max(20)
}

/// The document type that an extension promises.
pub(super) fn named_document(extension: &str) -> Option<FileType> {
    Some(match extension {
        "pdf" => PDF,
        "docx" | "docm" | "dotx" => DOCX,
        "xlsx" | "xlsm" | "xltx" => XLSX,
        "pptx" | "pptm" | "ppsx" => PPTX,
        "doc" | "wps" => document("application/msword", DOCX.label),
        "xls" | "et" => document("application/vnd.ms-excel", XLSX.label),
        "ppt" | "pps" | "dps" => document("application/vnd.ms-powerpoint", PPTX.label),
        "epub" => EPUB,
        "odt" => ODT,
        "ods" => ODS,
        "odp" => ODP,
        _ => return None,
    })
}

/// Tells ZIP-based documents from other archives by the names of their first entries.
fn archive(head: &[u8], extension: &str) -> FileType {
    const NAME_OFFSET: usize = 30;
    let has_entry = |prefix: &str| {
        memmem::find_iter(head, ZIP_SIGNATURE)
            .any(|at| head.get(at + NAME_OFFSET..).is_some_and(|name| name.starts_with(prefix.as_bytes())))
    };
    let declared =
        [EPUB, ODT, ODS, ODP].into_iter().find(|kind| memmem::find(head, kind.media_type.as_bytes()).is_some());
    let by_folder = || {
        let folders = [("word/", DOCX), ("xl/", XLSX), ("ppt/", PPTX), ("META-INF/container.xml", EPUB)];
        folders.into_iter().find(|(folder, _)| has_entry(folder)).map(|(_, kind)| kind)
    };
    declared
        .filter(|_| has_entry("mimetype"))
        .or_else(by_folder)
        .or_else(|| named_document(extension).filter(|named| *named != PDF))
        .or_else(|| ["[Content_Types].xml", "_rels/", "docProps/"].into_iter().any(has_entry).then_some(OFFICE))
        .unwrap_or(binary("application/zip", "ZIP archive"))
}

fn text(extension: &str) -> FileType {
    let (media_type, label) = match extension {
        "html" | "htm" | "xhtml" => ("text/html", "web page"),
        "md" | "markdown" => ("text/markdown", "Markdown file"),
        "csv" => ("text/csv", "CSV file"),
        "tsv" => ("text/tab-separated-values", "TSV file"),
        "json" => ("application/json", "JSON file"),
        "xml" => ("application/xml", "XML file"),
        "svg" => ("image/svg+xml", "SVG drawing"),
        "ipynb" => ("application/x-ipynb+json", "Jupyter notebook"),
        _ => ("text/plain", "text file"),
    };
    FileType { media_type, label, class: FileClass::Text }
}

fn signed(head: &[u8]) -> FileType {
    use infer::MatcherType::*;
    let Some(found) = infer::get(head) else { return UNKNOWN };
    let media_type = found.mime_type();
    let image = |label| FileType { media_type, label, class: FileClass::Image };
    match (found.extension(), found.matcher_type()) {
        ("png", _) => image("PNG image"),
        ("jpg", _) => image("JPEG image"),
        ("gif", _) => image("GIF image"),
        ("webp", _) => image("WebP image"),
        ("sqlite", _) => binary(media_type, "SQLite database"),
        ("zip", _) => binary(media_type, "ZIP archive"),
        ("tar" | "gz" | "bz2" | "xz" | "zst" | "7z" | "rar", _) => binary(media_type, "compressed archive"),
        (_, Image) => binary(media_type, "picture"),
        (_, Audio) => binary(media_type, "sound recording"),
        (_, Video) => binary(media_type, "video"),
        (_, Font) => binary(media_type, "font"),
        (_, App) => binary(media_type, "program"),
        (_, Book) => binary(media_type, "Kindle book"),
        _ => UNKNOWN,
    }
}
