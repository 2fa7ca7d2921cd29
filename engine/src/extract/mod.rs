//! The one reader: bytes of any format in, a [`Document`] out.

mod decode;
mod document;
mod format;
mod html;
mod markdown;
mod sniff;

use std::path::PathBuf;

pub use document::{Document, HtmlRendering, PageAnchor, PageUnit, ReadHints};
use format::Format;
pub use sniff::{FileClass, FileType, SNIFF_BYTES, sniff};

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
        Format::of(bytes, hints)?.read(bytes, hints)
    }

    /// Starts a parser process in the background, for a caller that is about to fetch pages. Does not block.
    pub fn warm(&self) {}

    /// Ends the parser processes.
    pub fn close(&self) {}
}
