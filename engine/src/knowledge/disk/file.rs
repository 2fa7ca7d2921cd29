//! Reads one file, and tells whether a stored one has changed.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::secret::holds_private_key;
use crate::extract::{ReadHints, SNIFF_BYTES, UNSUPPORTED_FORMAT, sniff};
use crate::knowledge::draft::Draft;
use crate::knowledge::record::Record;
use crate::knowledge::{KbFileReport, KbKind, KbStatus, Knowledge};
use crate::{Call, Cancel, Code, Error, Result};

/// The stamp of a file that could still change without its times changing. It matches no stamp, not even itself.
const UNSETTLED: i64 = 0;

/// A digest of a file's size and times.
pub(super) fn stamp_of(metadata: &Metadata) -> i64 {
    let since_epoch = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let modified = metadata.modified().map(since_epoch).unwrap_or_default();
    // A file system's clock moves in steps: a few milliseconds, or on the oldest two seconds.
    let step = Duration::from_millis(if modified.subsec_nanos() == 0 { 2_000 } else { 20 });
    if since_epoch(SystemTime::now()).abs_diff(modified) < step {
        return UNSETTLED;
    }
    #[cfg(unix)]
    let status_changed = {
        use std::os::unix::fs::MetadataExt;
        metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec()) as u64
    };
    #[cfg(not(unix))]
    let status_changed = 0;
    let mix = |digest: u64, value: u64| (digest.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    [metadata.len(), modified.as_nanos() as u64, status_changed].into_iter().fold(1, mix) as i64 | 1
}

/// Whether a file that has this stamp now is the one that `record` was made from.
pub(super) fn is_unchanged(record: &Record, stamp: i64) -> bool {
    stamp != UNSETTLED && record.stamp == Some(stamp)
}

/// Whether nothing is at a stored path any more, or only a link, which may lead anywhere.
pub(in crate::knowledge) fn is_missing(path: &Path) -> bool {
    dunce::canonicalize(path).map_or(true, |real| real != path)
}

/// Why a file or folder is not imported.
#[derive(Debug, Clone)]
pub(in crate::knowledge) enum Refusal {
    /// It is not meant to be. What is stored of it is removed.
    Skipped(String),
    /// It could not be read. What is stored of it is kept, and not shown.
    Failed(Error),
}

impl Refusal {
    pub(super) fn skipped(reason: &str) -> Self {
        Self::Skipped(reason.into())
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Skipped(reason) => reason.clone(),
            Self::Failed(error) => error.to_string(),
        }
    }

    pub(super) fn report(&self, path: &Path) -> KbFileReport {
        let status = if matches!(self, Self::Skipped(_)) { KbStatus::Skipped } else { KbStatus::Failed };
        KbFileReport::because(path.to_string_lossy().into_owned(), status, self.reason())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        if error.code == UNSUPPORTED_FORMAT {
            Self::Skipped(format!("binary: {}", error.message))
        } else {
            Self::Failed(error)
        }
    }
}

/// How a stored document compares with its file.
pub(in crate::knowledge) enum Freshness {
    /// The same, or it is no file.
    Current,
    /// The text is the same, and the file has this stamp now.
    Touched(i64),
    /// The file has this text now.
    Changed(Box<Draft>),
    /// The file is gone. Its drive may only be unmounted.
    Missing,
    /// The file has changed into something that cannot be shown.
    Refused(Refusal),
}

impl Knowledge {
    /// Looks at a document's file, and reads it if it may have changed.
    pub(in crate::knowledge) fn freshness(&self, record: &Record, call: &Call) -> Result<Freshness> {
        let Some(path) = record.file() else { return Ok(Freshness::Current) };
        match path.symlink_metadata() {
            Ok(metadata) if is_unchanged(record, stamp_of(&metadata)) => return Ok(Freshness::Current),
            Ok(metadata) if metadata.is_file() && !is_missing(path) => {}
            _ => return Ok(Freshness::Missing),
        }
        let read = self.read_file(path, record.encoding.clone(), &call.cancel);
        call.check()?;
        Ok(match read {
            Ok(draft) if draft.sha256 == record.sha256 => Freshness::Touched(draft.stamp.unwrap_or(UNSETTLED)),
            Ok(draft) => Freshness::Changed(Box::new(draft)),
            Err(refusal) => Freshness::Refused(refusal),
        })
    }

    /// Reads the regular file at a real path, whose name has been found harmless.
    pub(super) fn read_file(&self, path: &Path, encoding: Option<String>, cancel: &Cancel) -> Result<Draft, Refusal> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (bytes, stamp) = self.bytes_of(path, &name, encoding.is_some())?;
        let hints = ReadHints { name: Some(name.to_string()), encoding, ..ReadHints::default() };
        let document = self.reader.read(&bytes, &hints, cancel)?;
        drop(bytes);
        if holds_private_key(&document.text) {
            return Err(Refusal::skipped("secret: it holds a private key"));
        }
        let draft = Draft::new(path.to_string_lossy().into_owned(), KbKind::Doc, &name, document, self.chunking())?;
        if draft.chunks.is_empty() {
            return Err(Refusal::skipped("empty"));
        }
        Ok(Draft { stamp: Some(stamp), encoding: hints.encoding, ..draft })
    }

    fn bytes_of(&self, path: &Path, name: &str, has_encoding: bool) -> Result<(Vec<u8>, i64), Refusal> {
        let failed = Error::reading(path);
        let mut file = File::open(path).map_err(&failed)?;
        let metadata = file.metadata().map_err(&failed)?;
        // The walk that found the path may be minutes old.
        if is_missing(path) {
            return Err(Refusal::skipped("it was replaced by a link"));
        }
        let (stamp, limit) = (stamp_of(&metadata), u64::from(self.settings.max_file_bytes));
        let mut bytes = Vec::with_capacity(SNIFF_BYTES);
        (&mut file).take(SNIFF_BYTES as u64).read_to_end(&mut bytes).map_err(&failed)?;
        let file_type = sniff(&bytes, Some(name));
        if bytes.is_empty() {
            return Err(Refusal::skipped("empty"));
        }
        // Where the name promises a document or the user names an encoding, the reader has the last word.
        if !file_type.is_readable() && !has_encoding && metadata.len() > 1 << 20 {
            return Err(Refusal::Skipped(format!("binary: {}", file_type.label)));
        }
        if metadata.len() > limit {
            let message = format!("it is over {limit} bytes. Raise knowledge.maxFileBytes, or split it.");
            return Err(Code::TOO_LARGE.error(message).into());
        }
        bytes.reserve_exact((metadata.len() as usize).saturating_sub(bytes.len()));
        file.take(limit).read_to_end(&mut bytes).map_err(&failed)?;
        Ok((bytes, stamp))
    }
}
