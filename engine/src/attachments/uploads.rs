//! One upload, from its first byte to its place on the rail, and its withdrawal.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::arrivals::{AnnouncedFile, Arrival, Progress, enlist};
use super::names::display_name;
use super::objects::Incoming;
use super::records::{self, Attachment, AttachmentState, not_found, session_of};
use super::{ALREADY_SENT, Attachments, EMPTY, REMOVE_FAILED};
use crate::extract::sniff;
use crate::wire::{apply, wire};
use crate::{Call, Code, Error, Result};

/// The start of an upload.
#[apply(wire)]
pub struct UploadRequest {
    /// The file.
    #[serde(flatten)]
    pub file: AnnouncedFile,
    /// The id that announcing the file gave. Without one, or after it has lapsed, the file is a batch of its own.
    pub attachment_id: Option<String>,
    /// The message that the file came with, if it has one already. It then bypasses the rail.
    pub message: Option<String>,
    /// Whether the host received the file itself, under its own limits.
    pub adopted: Option<bool>,
}

fn ended() -> Error {
    Code::ABORTED.error("this upload was withdrawn, or stood still for too long. Attach the file again.")
}

fn receiving(arrivals: &[Arrival], id: &str) -> Result<(usize, Arc<Mutex<Option<Incoming>>>)> {
    let found = arrivals.iter().enumerate().find_map(|(index, arrival)| match &arrival.progress {
        Progress::Receiving(incoming) if arrival.id == id => Some((index, incoming.clone())),
        _ => None,
    });
    found.ok_or_else(ended)
}

impl Attachments {
    /// Opens an upload and gives its id. It must end with [`Self::finish_upload`] or [`Self::abandon_upload`].
    pub fn begin_upload(&self, request: &UploadRequest, call: &Call) -> Result<String> {
        let (session, file) = (session_of(call)?, &request.file);
        let incoming = self.objects.receive()?;
        let mut arrivals = self.arrivals.lock();
        let announced = arrivals.iter().position(|arrival| {
            let waits = matches!(arrival.progress, Progress::Announced) && arrival.session == session;
            waits && Some(&arrival.id) == request.attachment_id.as_ref()
        });
        let adopted = request.adopted.unwrap_or_default();
        let arrival = match announced {
            Some(index) => &mut arrivals[index],
            None => {
                self.check_file(&display_name(&file.name), file.size, adopted)?;
                if !adopted {
                    self.check_batch(&arrivals, (session, request.message.as_deref()), 1, file.size)?;
                }
                let arrival = enlist(&mut arrivals, session, file)?;
                (arrival.adopted, arrival.message) = (adopted, request.message.clone());
                arrival
            }
        };
        arrival.progress = Progress::Receiving(Arc::new(Mutex::new(Some(incoming))));
        arrival.active_at = Instant::now();
        Ok(arrival.id.clone())
    }

    /// Appends bytes to an upload. Fails as soon as they pass a limit, whatever size was announced.
    pub fn write_upload(&self, id: &str, chunks: &[impl AsRef<[u8]>]) -> Result<()> {
        let incoming = self.admit(id, chunks.iter().map(|chunk| chunk.as_ref().len() as u64).sum())?;
        let mut incoming = incoming.lock();
        let incoming = incoming.as_mut().ok_or_else(ended)?;
        chunks.iter().try_for_each(|chunk| incoming.append(chunk.as_ref()))
    }

    /// Counts `bytes` towards an upload, which shows that its sender is still there.
    fn admit(&self, id: &str, bytes: u64) -> Result<Arc<Mutex<Option<Incoming>>>> {
        let mut arrivals = self.arrivals.lock();
        let (index, incoming) = receiving(&arrivals, id)?;
        let Arrival { session, message, name, size, received, adopted, .. } = &arrivals[index];
        let (session, received) = (session.clone(), received + bytes);
        if received > *size {
            self.check_file(name, received, *adopted)?;
            if !adopted {
                self.check_batch(&arrivals, (&session, message.as_deref()), 0, received - size)?;
            }
            arrivals[index].size = received;
        }
        arrivals[index].received = received;
        for arrival in arrivals.iter_mut().filter(|arrival| arrival.session == session) {
            if arrival.id == id || matches!(arrival.progress, Progress::Announced) {
                arrival.active_at = Instant::now();
            }
        }
        Ok(incoming)
    }

    /// Stores an upload. When this returns, its bytes and its record are on the disk.
    pub fn finish_upload(&self, id: &str) -> Result<Attachment> {
        let incoming = self.admit(id, 0)?.lock().take().ok_or_else(ended)?;
        let sealed = incoming.seal()?;
        let mut arrivals = self.arrivals.lock();
        let (index, _) = receiving(&arrivals, id)?;
        let Arrival { session, message, name, created_at, .. } = &arrivals[index];
        if sealed.size == 0 {
            return Err(EMPTY.error(format!("{name:?} is empty. Check that it was saved, and attach it again.")));
        }
        let attachment = Attachment {
            attachment_id: id.into(),
            name: name.clone(),
            media_type: sniff(&sealed.head, Some(name)).media_type.into(),
            size: sealed.size,
            sha256: sealed.sha256.clone(),
            state: if message.is_some() { AttachmentState::Queued } else { AttachmentState::Rail },
            created_at: *created_at,
            available: true,
        };
        self.activity.write(|transaction| {
            self.objects.publish(transaction, sealed)?;
            records::insert(transaction, &attachment, Some(session), message.as_deref())
        })?;
        arrivals.remove(index);
        self.arrivals.ended.notify_all();
        Ok(attachment)
    }

    /// Ends an upload that failed. If a message has taken it already, the model is told `reason`.
    pub fn abandon_upload(&self, id: &str, reason: &str) {
        self.arrivals.fail(&mut self.arrivals.lock(), |arrival| arrival.id == id, reason);
    }

    /// Takes a file off the session's rail, or stops its upload. Other uploads of the same bytes keep them.
    pub fn withdraw(&self, id: &str, call: &Call) -> Result<()> {
        let session = session_of(call)?;
        let mut arrivals = self.arrivals.lock();
        if let Some(index) = arrivals.iter().position(|arrival| arrival.id == id && arrival.session == session) {
            arrivals.remove(index);
            self.arrivals.ended.notify_all();
            return Ok(());
        }
        let withdrawn = self.activity.write(|transaction| {
            let mut own = records::select(transaction, "session = ?1 AND ?2 IN (id, sha256)", [session, id])?;
            own.sort_by_key(|row| row.attachment.state == AttachmentState::Rail);
            let Attachment { attachment_id, name, sha256, state, .. } = own.pop().ok_or(not_found(id))?.attachment;
            if state != AttachmentState::Rail {
                return Err(ALREADY_SENT.error(format!("{name:?} has gone with a message, and stays with it.")));
            }
            transaction.execute("DELETE FROM attachments WHERE id = ?1", [&attachment_id])?;
            let unused = "DELETE FROM objects WHERE sha256 = ?1 AND sha256 NOT IN (SELECT sha256 FROM attachments)";
            Ok((transaction.execute(unused, [&sha256])? > 0).then_some(sha256))
        });
        drop(arrivals);
        match withdrawn {
            Err(error) if error.code == Code::WRITE_FAILED => Err(REMOVE_FAILED.error(error.message)),
            Err(error) => Err(error),
            Ok(orphan) => {
                // The file is withdrawn either way; bytes that cannot be deleted now go with the next clean-up.
                let _ = orphan.map(|sha256| self.delete_bytes(&sha256));
                Ok(())
            }
        }
    }
}
