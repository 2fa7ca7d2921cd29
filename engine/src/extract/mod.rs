//! The one reader: bytes of any format in, a [`Document`] out.

mod decode;
mod document;
mod epub;
mod failure;
mod feed;
mod format;
mod html;
mod markdown;
mod notebook;
mod office;
mod open_document;
mod package;
mod pdf;
mod process;
mod rich_text;
mod sniff;
mod table;
#[cfg(test)]
mod tests;
mod xml;

use std::path::PathBuf;

pub(crate) use decode::{charset_parameter, encoding_named};
pub use document::{Document, HtmlRendering, PageAnchor, PageUnit, ReadHints};
use format::Format;
use process::Pool;
pub use process::{CappedAllocator, serve};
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
/// No parser process could be started. The file is not at fault.
pub const PARSER_UNAVAILABLE: Code = Code::new("PARSER_UNAVAILABLE");

/// The largest file that is converted, in bytes.
const LARGEST_FILE: usize = 256 << 20;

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
pub struct Reader {
    /// Absent only in unit tests, which have no Node to start.
    pool: Option<Pool>,
}

impl Reader {
    /// No process starts until a file needs one.
    pub fn new(parser: ParserCommand) -> Self {
        let in_process = cfg!(test) && parser.program.as_os_str().is_empty();
        Self { pool: (!in_process).then(|| Pool::new(parser)) }
    }

    /// Reads one source. Blocks; may be called from many threads at once.
    pub fn read(&self, bytes: &[u8], hints: &ReadHints, cancel: &Cancel) -> Result<Document> {
        match (Format::of(bytes, hints)?, &self.pool) {
            (Format::Text, _) => decode::plain_text(bytes, hints),
            _ if bytes.len() > LARGEST_FILE => {
                Err(Code::TOO_LARGE.error(format!("the file is over {} MB. Split it.", LARGEST_FILE >> 20)))
            }
            (_, Some(pool)) => pool.read(bytes, hints, cancel),
            (format, None) => format.read(bytes.to_vec(), hints),
        }
    }

    /// Starts a parser process without waiting for it, for a caller that is about to fetch pages.
    pub fn warm(&self) {
        self.pool.iter().for_each(Pool::warm);
    }

    /// Ends the parser processes.
    pub fn close(&self) {
        self.pool.iter().for_each(Pool::close);
    }
}
