//! Word, Excel and PowerPoint, in their current formats and those of 97 to 2003.

pub(super) mod formulas;
mod numbers;
mod prose;
mod sheets;

use std::io::Cursor;

use office_oxide::cfb::CfbReader;
use office_oxide::error::OfficeError;
use office_oxide::format::DocumentFormat;
use office_oxide::{core, doc, docx, limits, ppt, pptx, xls, xlsx};

use super::package::LARGEST_PART;
use super::{Document, UNSUPPORTED_FORMAT, failure};
use crate::{Error, Result};

/// Reads a compound file, which its streams identify.
pub(super) fn read_compound(bytes: Vec<u8>) -> Result<Document> {
    let file = CfbReader::new(Cursor::new(&bytes)).map_err(|_| failure::corrupt("Office file"))?;
    let streams = [
        ("WordDocument", DocumentFormat::Doc),
        ("Workbook", DocumentFormat::Xls),
        ("Book", DocumentFormat::Xls),
        ("PowerPoint Document", DocumentFormat::Ppt),
    ];
    match streams.into_iter().find(|(stream, _)| file.has_root_entry(stream)) {
        Some((_, format)) => read(bytes, format),
        // Excel encrypts a workbook that is merely protected with a password that everyone knows.
        None if file.has_root_entry("EncryptedPackage") => {
            read(bytes, DocumentFormat::Xlsx).map_err(|_| failure::locked())
        }
        None if file.entries().len() < 2 => Err(failure::corrupt("Office file")),
        None => {
            Err(UNSUPPORTED_FORMAT.error("this is not a Word, Excel or PowerPoint file. Export it as PDF or text."))
        }
    }
}

pub(super) fn read(bytes: Vec<u8>, format: DocumentFormat) -> Result<Document> {
    limits::set_max_part_bytes(LARGEST_PART);
    limits::set_max_package_bytes(2 * LARGEST_PART);
    let legacy_formats = (format == DocumentFormat::Xls).then(|| numbers::Formats::of_xls(&bytes)).flatten();
    let file = office_oxide::Document::from_reader(Cursor::new(bytes), format).map_err(explain)?;
    let document = match (file.as_xlsx(), file.as_xls()) {
        (Some(workbook), _) => sheets::from_xlsx(workbook),
        (_, Some(workbook)) => sheets::from_xls(workbook, legacy_formats),
        _ => {
            let unreadable =
                file.as_pptx().map(|deck| deck.slides.iter().map(|slide| slide.parse_error.is_some()).collect());
            let content = file.to_ir();
            drop(file);
            prose::convert(&content, unreadable.unwrap_or_default())
        }
    }?;
    Ok(Document { format: format.extension().into(), ..document })
}

fn explain(error: OfficeError) -> Error {
    match error {
        OfficeError::Doc(doc::DocError::Encrypted)
        | OfficeError::Ppt(ppt::PptError::Encrypted)
        | OfficeError::Xls(xls::XlsError::Encrypted | xls::XlsError::EncryptionNotSupported(_)) => failure::locked(),
        OfficeError::Doc(doc::DocError::UnsupportedVersion(_))
        | OfficeError::Xls(xls::XlsError::UnsupportedVersion(_)) => {
            UNSUPPORTED_FORMAT.error("the file is from a version of Office before 97. Save it in a current format.")
        }
        OfficeError::Core(cause)
        | OfficeError::Docx(docx::DocxError::Core(cause))
        | OfficeError::Xlsx(xlsx::XlsxError::Core(cause))
        | OfficeError::Pptx(pptx::PptxError::Core(cause))
            if matches!(cause, core::Error::DecompressionLimit { .. } | core::Error::PackageLimit(_)) =>
        {
            failure::inflates()
        }
        _ => failure::corrupt("Office file"),
    }
}

/// The error for a file that gave no text. `problems` are what the library said about it.
fn unreadable(problems: &[String]) -> Error {
    match problems {
        [] => failure::without_text(),
        _ if problems.iter().any(|problem| problem.contains("limit")) => failure::inflates(),
        _ => failure::corrupt("Office file"),
    }
}
