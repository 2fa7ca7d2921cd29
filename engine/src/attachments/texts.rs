//! The text of each object, extracted once and kept on the disk with an index.
//!
//! It is a cache: `texts/<object>/` can be deleted at any time. A clean UTF-8 file is its own text.

use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use parking_lot::Mutex;
use tempfile::NamedTempFile;

use super::lock_unless_cancelled;
use super::objects::{BLOCK_BYTES, entries, read_blocks, read_slice};
use super::records::StoredAttachment;
use super::text_index::{Indexer, TextIndex};
use crate::extract::{Document, FileClass, FileType, HtmlRendering, PageAnchor, ReadHints, Reader, SNIFF_BYTES, sniff};
use crate::store::Home;
use crate::text::{count_breaks, sha256_hex};
use crate::{Call, Error, Result, extract};

/// A plain text of more bytes than this is decoded in blocks, and never held whole.
const STREAMING_BYTES: u64 = 1024 * 1024;

/// The cache of texts.
pub(super) struct Texts {
    folder: PathBuf,
    reader: Arc<Reader>,
    /// Keeps two calls from extracting one object at once; objects share a lock by their first digit.
    extracting: [Mutex<()>; 16],
}

/// One attachment's text.
pub(super) struct Text {
    /// A file that holds it as UTF-8.
    pub path: PathBuf,
    pub index: TextIndex,
}

/// A slice of a text.
pub(super) struct Slice {
    pub text: String,
    pub offset: u64,
    pub start_line: u32,
}

/// What a stored file is, by its first bytes.
pub(super) fn file_type(file: &StoredAttachment) -> Result<FileType> {
    Ok(sniff(&read_slice(&file.path, 0, SNIFF_BYTES as u64)?, Some(&file.attachment.name)))
}

impl Texts {
    pub fn new(home: &Home, reader: Arc<Reader>) -> Self {
        Self { folder: home.root().join("texts"), reader, extracting: Default::default() }
    }

    /// The file's text, or `None` if it is of a kind that has none.
    pub fn open(&self, file: &StoredAttachment, encoding: Option<&str>, call: &Call) -> Result<Option<Text>> {
        let (name, sha256) = (&file.attachment.name, &file.attachment.sha256);
        // The same bytes read differently under another extension, another encoding or another release.
        let extension = Path::new(name).extension();
        let variant = sha256_hex(format!("{extension:?} {encoding:?} {}", env!("CARGO_PKG_VERSION")));
        let path = self.folder.join(sha256).join(&variant[..16]);
        if let Some(text) = load(file, &path) {
            return Ok(Some(text));
        }
        let kind = file_type(file)?;
        if !kind.is_readable() && encoding.is_none() {
            return Ok(None);
        }
        let first_digit = usize::from_str_radix(&sha256[..1], 16).unwrap_or_default();
        let _extracting = lock_unless_cancelled(&self.extracting[first_digit], call)?;
        if let Some(text) = load(file, &path) {
            return Ok(Some(text));
        }
        let hints = ReadHints {
            name: Some(name.clone()),
            encoding: encoding.map(str::to_owned),
            html: HtmlRendering::Main,
            keep_line_endings: true,
            ..ReadHints::default()
        };
        match self.extract(file, kind, &hints, &path, call) {
            Err(error) if error.code == extract::UNSUPPORTED_FORMAT => Ok(None),
            Err(error) => Err(Error { message: format!("{name:?}: {}", error.message), ..error }),
            Ok(index) => {
                // Without room for the index the text can still be read, only more slowly next time.
                let _ =
                    save(&path.with_extension("json"), |write| write(&serde_json::to_vec(&index).unwrap_or_default()));
                if !file.path.exists() {
                    // The file was withdrawn while it was being read.
                    self.forget(sha256);
                }
                Ok(Some(Text::new(file, &path, index)))
            }
        }
    }

    /// Indexes the file's text, and saves it at `path` unless it is the file itself.
    fn extract(
        &self,
        file: &StoredAttachment,
        kind: FileType,
        hints: &ReadHints,
        path: &Path,
        call: &Call,
    ) -> Result<TextIndex> {
        let is_object = |index: &TextIndex| index.sha256 == file.attachment.sha256;
        if let Some(encoding) = self.streaming_encoding(file, kind, hints, call)? {
            if encoding == UTF_8 {
                let index = decode_blocks(&file.path, encoding, call, &mut |_| Ok(()))?;
                if is_object(&index) {
                    return Ok(index);
                }
            }
            return save(path, |write| decode_blocks(&file.path, encoding, call, write));
        }
        let mut document = self.reader.read(&read_slice(&file.path, 0, u64::MAX)?, hints, &call.cancel)?;
        let text = std::mem::take(&mut document.text);
        let mut indexer = Indexer::default();
        indexer.feed(text.as_bytes());
        let index = indexer.finish(document, &text);
        if !is_object(&index) {
            save(path, |write| write(text.as_bytes()))?;
        }
        Ok(index)
    }

    /// For a large plain text, the encoding that the reader finds in a sample from where it stops being ASCII.
    fn streaming_encoding(
        &self,
        file: &StoredAttachment,
        kind: FileType,
        hints: &ReadHints,
        call: &Call,
    ) -> Result<Option<&'static Encoding>> {
        let is_converted =
            kind.class != FileClass::Text || matches!(kind.media_type, "text/html" | "application/x-ipynb+json");
        if is_converted || file.attachment.size <= STREAMING_BYTES {
            return Ok(None);
        }
        let mut sample = read_slice(&file.path, 0, SNIFF_BYTES as u64)?;
        let mut offset = sample.len() as u64;
        while sample.len() < BLOCK_BYTES && offset < file.attachment.size {
            call.check()?;
            let block = read_slice(&file.path, offset, BLOCK_BYTES as u64)?;
            let passed_over = if sample.is_ascii() { Encoding::ascii_valid_up_to(&block) } else { 0 };
            sample.extend_from_slice(&block[passed_over..]);
            offset += BLOCK_BYTES as u64;
        }
        let document = self.reader.read(&sample, hints, &call.cancel)?;
        let label = document.encoding.filter(|_| document.format == "text");
        Ok(label.and_then(|label| Encoding::for_label(label.as_bytes())))
    }

    /// The bytes that the cache takes up.
    pub fn size(&self) -> u64 {
        entries(&self.folder).flat_map(|folder| entries(&folder)).flat_map(fs::metadata).map(|facts| facts.len()).sum()
    }

    /// Drops the texts of one object. What cannot be deleted now goes with a later clean-up.
    pub fn forget(&self, sha256: &str) {
        let _ = fs::remove_dir_all(self.folder.join(sha256));
    }

    /// Drops the texts of every object but those to `keep`.
    pub fn retain(&self, keep: impl Fn(&str) -> bool) {
        for folder in entries(&self.folder) {
            if let Some(sha256) = folder.file_name().and_then(|name| name.to_str()).filter(|name| !keep(name)) {
                self.forget(sha256);
            }
        }
    }
}

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Decodes a plain text block by block into `write`, and indexes it.
fn decode_blocks(path: &Path, encoding: &'static Encoding, call: &Call, write: Sink) -> Result<TextIndex> {
    let (mut decoder, mut indexer, mut malformed) = (encoding.new_decoder(), Indexer::default(), false);
    let mut text = String::new();
    let mut decode = |block: &[u8], last: bool| {
        text.clear();
        text.reserve(decoder.max_utf8_buffer_length(block.len()).unwrap_or_default());
        malformed |= decoder.decode_to_string(block, &mut text, last).2;
        indexer.feed(text.as_bytes());
        write(text.as_bytes())
    };
    read_blocks(path, call, |block| decode(block, false))?;
    decode(&[], true)?;
    let name = encoding.name();
    let warning = malformed.then(|| format!("Some bytes are not valid {name} and appear as \u{FFFD}."));
    let (format, encoding, warnings) = ("text".into(), Some(name.into()), warning.into_iter().collect());
    Ok(indexer.finish(Document { format, encoding, warnings, ..Document::default() }, ""))
}

/// Writes a file of the cache, which appears whole or not at all.
fn save<T>(path: &Path, produce: impl FnOnce(Sink) -> Result<T>) -> Result<T> {
    let folder = path.parent().unwrap_or(path);
    Home::create_private(folder)?;
    let mut file = NamedTempFile::new_in(folder).map_err(Error::writing(folder))?;
    let value = produce(&mut |bytes| file.write_all(bytes).map_err(Error::writing(path)))?;
    file.as_file().sync_data().and_then(|()| Ok(file.persist(path)?)).map_err(Error::writing(path))?;
    Ok(value)
}

fn load(file: &StoredAttachment, path: &Path) -> Option<Text> {
    let text = Text::new(file, path, serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok()?);
    (text.path.metadata().ok()?.len() == text.index.bytes).then_some(text)
}

impl Text {
    fn new(file: &StoredAttachment, saved: &Path, index: TextIndex) -> Self {
        Self { path: if index.sha256 == file.attachment.sha256 { &file.path } else { saved }.into(), index }
    }

    /// The pages that a slice lies on.
    pub fn pages_of(&self, slice: &Slice) -> Vec<PageAnchor> {
        self.index.pages_in(slice.offset..slice.end()).map(|(anchor, _)| anchor.clone()).collect()
    }

    /// The characters in a range of bytes. A bound inside a character moves to that character's start,
    /// but a range that is not empty gives at least one character.
    pub fn slice(&self, range: Range<u64>) -> Result<Slice> {
        const LONGEST_CHARACTER: u64 = 4;
        let (landmark, line) = self.index.landmark(range.start.saturating_sub(LONGEST_CHARACTER));
        let bytes = read_slice(&self.path, landmark, range.end - landmark + LONGEST_CHARACTER)?;
        let is_edge = |&at: &usize| bytes.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
        let edge_before = |at: u64| (0..=bytes.len().min((at - landmark) as usize)).rfind(is_edge).unwrap_or_default();
        let (start, mut end) = (edge_before(range.start), edge_before(range.end));
        if start == end && !range.is_empty() {
            end = (start + 1..=bytes.len()).find(is_edge).unwrap_or(end);
        }
        Ok(Slice {
            text: String::from_utf8_lossy(&bytes[start..end]).into_owned(),
            offset: landmark + start as u64,
            start_line: line + memchr::memchr_iter(b'\n', &bytes[..start]).count() as u32,
        })
    }
}

impl Slice {
    /// Gives up an unfinished last line, unless that is more than a quarter of the slice.
    pub fn end_with_line(&mut self) {
        let line_end = self.text.rfind('\n').map(|at| at + 1).filter(|&end| end > self.text.len() / 4 * 3);
        self.text.truncate(line_end.unwrap_or(self.text.len()));
    }

    /// The offset just past it.
    pub fn end(&self) -> u64 {
        self.offset + self.text.len() as u64
    }

    /// The last line that it touches.
    pub fn end_line(&self) -> u32 {
        self.start_line + count_breaks(self.text.strip_suffix('\n').unwrap_or(&self.text))
    }
}
