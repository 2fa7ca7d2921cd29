//! ZIP archives that are documents: finds out which kind, and reads their parts.

use std::borrow::Cow;
use std::io::{Cursor, Read, Write};

use office_oxide::format::DocumentFormat;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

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

    /// A copy of the package in which formulas are text, if it has any.
    fn with_formulas_spelled_out(&mut self) -> Result<Option<Vec<u8>>> {
        let holds_text = |name: &String| name == "word/document.xml" || name.starts_with("ppt/slides/slide");
        let names: Vec<String> = (0..self.0.len())
            .filter_map(|index| Some(self.0.by_index_raw(index).ok()?.name().ok()?.into()))
            .filter(holds_text)
            .collect();
        let mut changed = Vec::new();
        for name in names {
            let part = self.part(&name)?.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
            if let Cow::Owned(part) = office::formulas::spell_out(&part) {
                changed.push((name, part));
            }
        }
        Ok(if changed.is_empty() { None } else { self.copy_with(&changed).ok() })
    }

    fn copy_with(&mut self, changed: &[(String, String)]) -> ZipResult<Vec<u8>> {
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            let part = self.0.by_index_raw(index)?;
            match changed.iter().find(|(name, _)| part.name_raw() == name.as_bytes()) {
                Some((name, text)) => {
                    copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
                    copy.write_all(text.as_bytes())?;
                }
                None => copy.raw_copy_file(part)?,
            }
        }
        Ok(copy.finish()?.into_inner())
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
        let rewritten = package.with_formulas_spelled_out()?;
        drop(package);
        office::read(rewritten.unwrap_or(bytes), format)
    } else {
        Err(not_a_document())
    }
}
