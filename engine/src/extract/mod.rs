//! The one reader: bytes of any format in, a [`Document`] out.

mod document;

use std::path::PathBuf;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use document::{Document, HtmlRendering, PageAnchor, PageUnit, ReadHints};

use crate::wire::{apply, wire};
use crate::{Cancel, Code, Result};

/// The file needs a password.
pub const ENCRYPTED: Code = Code::new("ENCRYPTED");
/// The file holds only pictures of text.
pub const NO_TEXT_LAYER: Code = Code::new("NO_TEXT_LAYER");
/// The bytes are in no format that has text.
pub const UNSUPPORTED_FORMAT: Code = Code::new("UNSUPPORTED_FORMAT");
/// The file is cut short or corrupt.
pub const DAMAGED: Code = Code::new("DAMAGED");

/// The command that starts a parser process.
#[apply(wire)]
#[derive(Default)]
pub struct ParserCommand {
    /// The executable.
    pub program: PathBuf,
    /// Its arguments.
    pub args: Vec<String>,
}

/// Turns bytes into documents.
pub struct Reader {}

impl Reader {
    /// No process starts until a file needs one.
    pub fn new(_parser: ParserCommand) -> Self {
        Self {}
    }

    /// Reads one source. Blocks; may be called from many threads at once.
    pub fn read(&self, bytes: &[u8], hints: &ReadHints, _cancel: &Cancel) -> Result<Document> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        if text.contains('\0') {
            return Err(UNSUPPORTED_FORMAT.error("this is a binary file."));
        }
        let text = if hints.keep_line_endings { text.into_owned() } else { text.replace("\r\n", "\n") };
        Ok(Document { text, format: "text".into(), encoding: Some(encoding.name().into()), ..Document::default() })
    }

    /// Ends the parser processes.
    pub fn close(&self) {}
}
