//! Uploads that are announced or under way, and the limits on what one message carries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::names::display_name;
use super::objects::Incoming;
use super::records::{self, session_of};
use super::{Attachments, TOO_MANY};
use crate::store::now_ms;
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// An announced file is given up once its session has uploaded nothing for this long.
const START_TIMEOUT: Duration = Duration::from_secs(15);
/// An upload is given up once none of its bytes has come for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

/// A file that is about to be uploaded.
#[apply(wire)]
pub struct AnnouncedFile {
    /// Its name.
    pub name: String,
    /// Its size in bytes; 0 when that is not known yet.
    pub size: u64,
}

pub(super) struct Arrival {
    pub id: String,
    pub session: String,
    /// The message that was sent while this file was on its way.
    pub message: Option<String>,
    pub name: String,
    /// The bytes that count towards the limits: those announced, or those received if they are more.
    pub size: u64,
    pub received: u64,
    pub created_at: i64,
    /// Whether the host received the file, so that our limits on a batch do not apply.
    pub adopted: bool,
    pub progress: Progress,
    pub active_at: Instant,
}

pub(super) enum Progress {
    Announced,
    /// The bytes so far; `None` while they are being sealed.
    Receiving(Arc<Mutex<Option<Incoming>>>),
    /// Why it failed. It stays until its message is delivered, so that the model can be told.
    Failed(String),
}

/// Every arrival. Its lock is held across each change to a rail, so no file is ever between here and the database.
#[derive(Default)]
pub(super) struct Arrivals {
    list: Mutex<Vec<Arrival>>,
    /// Signalled when an arrival ends.
    pub ended: Condvar,
}

impl Arrival {
    pub fn is_live(&self) -> bool {
        !matches!(self.progress, Progress::Failed(_))
    }

    pub fn goes_with(&self, session: &str, message: Option<&str>) -> bool {
        self.session == session && self.message.as_deref() == message
    }
}

impl Arrivals {
    /// The arrivals, less those whose sender has gone quiet.
    pub fn lock(&self) -> MutexGuard<'_, Vec<Arrival>> {
        let mut list = self.list.lock();
        let is_stalled = |arrival: &Arrival| match arrival.progress {
            Progress::Announced => arrival.active_at.elapsed() > START_TIMEOUT,
            Progress::Receiving(_) => arrival.active_at.elapsed() > STALL_TIMEOUT,
            Progress::Failed(_) => false,
        };
        self.fail(&mut list, is_stalled, "the upload stopped");
        list
    }

    /// Ends the live arrivals that `which` picks, and deletes their bytes.
    pub fn fail(&self, list: &mut Vec<Arrival>, which: impl Fn(&Arrival) -> bool, reason: &str) {
        for arrival in list.iter_mut().filter(|arrival| arrival.is_live() && which(arrival)) {
            arrival.progress = Progress::Failed(reason.into());
            self.ended.notify_all();
        }
        list.retain(|arrival| arrival.is_live() || arrival.message.is_some());
    }
}

fn megabytes(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{bytes} bytes"),
        _ => format!("{} MB", (bytes as f64 / 104_857.6).round() / 10.0),
    }
}

impl Attachments {
    /// Holds places on the rail for a batch of files, or refuses it whole. Gives the id that each will have.
    ///
    /// A message that is sent from now on takes these files, even those whose upload has not begun.
    pub fn announce(&self, files: &[AnnouncedFile], call: &Call) -> Result<Vec<String>> {
        let session = session_of(call)?;
        let mut arrivals = self.arrivals.lock();
        for file in files {
            self.check_file(&display_name(&file.name), file.size, false)?;
        }
        self.check_batch(&arrivals, (session, None), files.len(), files.iter().map(|file| file.size).sum())?;
        files.iter().map(|file| Ok(enlist(&mut arrivals, session, file)?.id.clone())).collect()
    }

    pub(super) fn check_file(&self, name: &str, size: u64, adopted: bool) -> Result<()> {
        /// Later hosts take files of any size. We keep a copy of one up to this many bytes.
        const MAX_ADOPTED_BYTES: u64 = 512 << 20;
        let limit = self.settings.max_file_bytes.max(if adopted { MAX_ADOPTED_BYTES } else { 0 });
        if size <= limit {
            return Ok(());
        }
        Err(Code::TOO_LARGE.error(format!(
            "{name:?} is over the limit of {} a file. Split it, or raise attachments.maxFileBytes.",
            megabytes(limit)
        )))
    }

    /// Fails unless a session's message, or its rail, has room for this many more files and bytes.
    pub(super) fn check_batch(
        &self,
        arrivals: &[Arrival],
        (session, message): (&str, Option<&str>),
        more_files: usize,
        more_bytes: u64,
    ) -> Result<()> {
        let unsent = "session = ?1 AND message IS ?2 AND state != 'sent'";
        let stored = self.activity.read(|db| records::select(db, unsent, (session, message)))?;
        let arriving = arrivals.iter().filter(|arrival| arrival.is_live() && arrival.goes_with(session, message));
        let sizes: Vec<u64> =
            stored.iter().map(|row| row.attachment.size).chain(arriving.map(|one| one.size)).collect();
        let (max_files, max_bytes) = (self.settings.max_files_per_batch, self.settings.max_batch_bytes);
        if more_files > 0 && sizes.len() + more_files > max_files {
            return Err(TOO_MANY.error(format!(
                "a message takes at most {max_files} files. Send these first, or raise attachments.maxFilesPerBatch."
            )));
        }
        if sizes.iter().sum::<u64>().saturating_add(more_bytes) > max_bytes {
            return Err(Code::TOO_LARGE.error(format!(
                "a message takes at most {} of files. Send these first, or raise attachments.maxBatchBytes.",
                megabytes(max_bytes)
            )));
        }
        Ok(())
    }
}

/// Adds an arrival after the others.
pub(super) fn enlist<'a>(list: &'a mut Vec<Arrival>, session: &str, file: &AnnouncedFile) -> Result<&'a mut Arrival> {
    let random = getrandom::u64().map_err(|error| Code::INTERNAL.error(format!("no random numbers: {error}.")))?;
    let index = list.len();
    list.push(Arrival {
        id: records::id_from(&random.to_le_bytes()),
        session: session.into(),
        message: None,
        name: display_name(&file.name),
        size: file.size,
        received: 0,
        // Times differ, so that files keep the order in which they were added.
        created_at: now_ms().max(list.last().map_or(0, |last| last.created_at + 1)),
        adopted: false,
        progress: Progress::Announced,
        active_at: Instant::now(),
    });
    Ok(&mut list[index])
}
