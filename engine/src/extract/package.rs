//! ZIP archives that are documents: finds out which kind, and reads their parts.

use std::io::{Cursor, Read};

use office_oxide::format::DocumentFormat;
use zip::ZipArchive;

use super::sniff::sniff;
use super::{Document, ReadHints, UNSUPPORTED_FORMAT, epub, failure, office, open_document};
use crate::Result;

/// The most that one part may unpack to, in bytes.
pub const LARGEST_PART: u64 = 256 << 20;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl Package<'_> {
    /// A part's bytes, or nothing if it is missing or corrupt.
    pub fn part(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Ok(part) = self.0.by_name(name) else { return Ok(None) };
        if part.size() > LARGEST_PART {
            return Err(failure::inflates());
        }
        let mut bytes = Vec::with_capacity(part.size() as usize);
        Ok(part.take(LARGEST_PART).read_to_end(&mut bytes).ok().map(|_| bytes))
    }

    /// An XML part's text, which is empty if it is missing or corrupt.
    pub fn xml(&mut self, name: &str) -> Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.part(name)?.unwrap_or_default()).0.into_owned())
    }

    fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// The kind of Office file that the package's list of content types declares.
    fn office_format(&mut self) -> Result<Option<DocumentFormat>> {
        let types = self.xml("[Content_Types].xml")?;
        let main_part = super::xml::tags(&types, "Override")
            .chain(super::xml::tags(&types, "Default"))
            .filter_map(|part| part.attribute("ContentType"))
            .find(|kind| kind.contains(".main"));
        let kinds = [
            (DocumentFormat::Docx, "word", "word/document.xml"),
            (DocumentFormat::Xlsx, "sheet", "xl/workbook.xml"),
            (DocumentFormat::Pptx, "presentation", "ppt/presentation.xml"),
        ];
        let declares = |word| main_part.as_ref().is_some_and(|kind| kind.contains(word));
        Ok(kinds.into_iter().find(|(_, word, usual)| declares(*word) || self.has(usual)).map(|(format, ..)| format))
    }
}

pub(super) fn read(bytes: Vec<u8>, hints: &ReadHints) -> Result<Document> {
    let not_a_document =
        || UNSUPPORTED_FORMAT.error("this is a ZIP archive, not a document. Unpack it, and read the files inside.");
    let file = sniff(&bytes, hints.name.as_deref());
    let Ok(archive) = ZipArchive::new(Cursor::new(&bytes[..])) else {
        return Err(if file.is_readable() { failure::corrupt(file.label) } else { not_a_document() });
    };
    let mut package = Package(archive);
    if file.is_readable()
        && (0..package.0.len()).any(|index| package.0.by_index_raw(index).is_ok_and(|part| part.encrypted()))
    {
        Err(failure::locked())
    } else if package.has("META-INF/container.xml") {
        epub::read(package)
    } else if package.has("content.xml") && package.has("META-INF/manifest.xml") {
        open_document::read(package)
    } else if let Some(format) = package.office_format()? {
        drop(package);
        office::read(bytes, format)
    } else {
        Err(not_a_document())
    }
}
