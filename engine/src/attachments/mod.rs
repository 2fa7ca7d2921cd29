//! Uploaded files: kept by hash, tied to the message they were sent with, and read as text.
//!
//! | Term | Meaning |
//! |---|---|
//! | Object | Some bytes, stored once under their SHA-256 |
//! | [`Attachment`] | One upload of an object: its own id, name and session |
//! | Arrival | An upload that is announced or under way. It exists only in memory |
//! | Rail | A session's files that no message has taken yet |
//!
//! A file goes from the rail to a queued message, and is sent when that message enters a step.

mod arrivals;
mod cleanup;
mod file_fix;
mod indexing;
mod messages;
mod names;
mod notes;
mod objects;
mod passages;
mod picture;
mod reading;
mod records;
mod text_index;
mod texts;
mod uploads;
mod workspace;

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

pub use arrivals::AnnouncedFile;
pub use cleanup::{CleanupReport, StorageTotals};
pub use indexing::AttachmentImportRequest;
pub use messages::{Delivery, LostFile, Unsent};
pub use notes::AttachmentPreferences;
pub(crate) use objects::hash_file;
pub use objects::{listed_objects, object_path};
pub use picture::{Picture, PictureLimits};
pub use reading::{AttachmentOutline, AttachmentPage, AttachmentPassage, AttachmentReadRequest};
pub use records::{Attachment, AttachmentState, StoredAttachment};
pub use uploads::UploadRequest;
pub use workspace::{PlaceRequest, Placed};

use crate::citations::Receipts;
use crate::extract::Reader;
use crate::knowledge::Knowledge;
use crate::store::{Activity, Home};
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// The file has no bytes.
pub const EMPTY: Code = Code::new("EMPTY");
/// One message would carry more files than it may.
pub const TOO_MANY: Code = Code::new("TOO_MANY");
/// The file has gone with a message, so it cannot be withdrawn.
pub const ALREADY_SENT: Code = Code::new("ALREADY_SENT");
/// A different file is at the target path.
pub const ALREADY_EXISTS: Code = Code::new("ALREADY_EXISTS");
/// A file could not be withdrawn or deleted.
pub const REMOVE_FAILED: Code = Code::new("REMOVE_FAILED");

/// How often a call that waits looks at its cancellation flag.
const WAIT_SLICE: Duration = Duration::from_millis(50);

/// Settings of attachments.
#[apply(wire)]
#[derive(Default)]
pub struct AttachmentSettings {
    /// The largest upload, in bytes.
    pub max_file_bytes: u64,
    /// The most files that one message carries.
    pub max_files_per_batch: usize,
    /// The most bytes that one message carries.
    pub max_batch_bytes: u64,
    /// Bytes of text in a page whose length the caller leaves open.
    pub read_chunk_bytes: u64,
    /// The longest page, in bytes of text.
    pub max_read_bytes: u64,
    /// A text of more bytes than this is mirrored into the workspace; 0 mirrors none.
    pub read_mirror_threshold: u64,
    /// What applies until the settings page saves something else.
    pub preferences: AttachmentPreferences,
}

/// Uploaded files.
pub struct Attachments {
    home: Home,
    activity: Arc<Activity>,
    receipts: Arc<Receipts>,
    knowledge: Arc<Knowledge>,
    settings: AttachmentSettings,
    objects: objects::Objects,
    texts: texts::Texts,
    arrivals: arrivals::Arrivals,
    /// Held while dsh-file-fix's store is imported.
    importing: Mutex<()>,
    /// Held while a picture is decoded, which can take hundreds of megabytes.
    decoding: Mutex<()>,
}

impl Attachments {
    /// Opens nothing until first use.
    pub fn new(
        home: &Home,
        activity: Arc<Activity>,
        reader: Arc<Reader>,
        receipts: Arc<Receipts>,
        knowledge: Arc<Knowledge>,
        settings: AttachmentSettings,
    ) -> Self {
        Self {
            home: home.clone(),
            activity,
            receipts,
            knowledge,
            settings,
            objects: objects::Objects::new(home),
            texts: texts::Texts::new(home, reader),
            arrivals: arrivals::Arrivals::default(),
            importing: Mutex::new(()),
            decoding: Mutex::new(()),
        }
    }

    /// Drops the uploads that are under way.
    pub fn close(&self) {
        self.arrivals.lock().clear();
    }
}

/// Takes a lock that may be held for seconds.
fn lock_unless_cancelled<'a>(lock: &'a Mutex<()>, call: &Call) -> Result<MutexGuard<'a, ()>> {
    loop {
        if let Some(guard) = lock.try_lock_for(WAIT_SLICE) {
            return Ok(guard);
        }
        call.check()?;
    }
}
