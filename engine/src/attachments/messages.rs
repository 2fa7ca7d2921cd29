//! Ties a rail to the message that is sent, and hands the files over when that message enters a step.

use super::arrivals::{Arrival, Progress};
use super::records::{self, Attachment, AttachmentState, StoredAttachment, session_of};
use super::{Attachments, WAIT_SLICE};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// A file that was sent with a message, and did not arrive.
#[apply(wire)]
#[derive(PartialEq)]
pub struct LostFile {
    /// Its name.
    pub name: String,
    /// What went wrong.
    pub reason: String,
}

/// The files of one message.
#[apply(wire)]
pub struct Delivery {
    /// In the order in which they were added.
    pub files: Vec<StoredAttachment>,
    /// Uploads that failed after the message was sent.
    pub lost: Vec<LostFile>,
}

/// A session's files that the model has not been told of.
#[apply(wire)]
pub struct Unsent {
    /// Those on the rail, oldest first.
    pub files: Vec<Attachment>,
    /// Those of queued messages.
    pub queued: Vec<Attachment>,
    /// The ids of the uploads that a message is waiting for.
    pub awaited: Vec<String>,
}

impl Attachments {
    /// The session's files that the model has not been told of.
    pub fn unsent(&self, call: &Call) -> Result<Unsent> {
        self.unsent_among(&self.arrivals.lock(), session_of(call)?)
    }

    fn unsent_among(&self, arrivals: &[Arrival], session: &str) -> Result<Unsent> {
        let rows = self.activity.read(|db| records::select(db, "session = ?1 AND state != 'sent'", [session]))?;
        let (files, queued) =
            rows.into_iter().map(|row| row.attachment).partition(|one| one.state == AttachmentState::Rail);
        let awaited = arrivals.iter().filter(|one| one.session == session && one.message.is_some() && one.is_live());
        Ok(Unsent { files, queued, awaited: awaited.map(|arrival| arrival.id.clone()).collect() })
    }

    /// Gives `message` everything on the session's rail, and on its way there. Says how many files that was.
    pub fn tie(&self, message: &str, call: &Call) -> Result<u32> {
        let session = session_of(call)?;
        let mut arrivals = self.arrivals.lock();
        let mut tied = self.unsent_among(&arrivals, session)?.files.len();
        if tied > 0 {
            let tie = "UPDATE attachments SET message = ?2, state = 'queued' WHERE session = ?1 AND state = 'rail'";
            self.activity.write(|transaction| Ok(transaction.execute(tie, [session, message])?))?;
        }
        for arrival in arrivals.iter_mut().filter(|arrival| arrival.goes_with(session, None)) {
            arrival.message = Some(message.into());
            tied += 1;
        }
        Ok(tied as u32)
    }

    /// Returns to the rail the files of each queued message that `is_gone`. Says how many files that was.
    pub fn untie(&self, is_gone: impl Fn(&str) -> bool, call: &Call) -> Result<u32> {
        let session = session_of(call)?;
        let mut arrivals = self.arrivals.lock();
        let mut messages: Vec<String> = self.activity.read(|db| {
            let queued = "SELECT DISTINCT message FROM attachments WHERE session = ?1 AND state = 'queued'";
            Ok(db.prepare_cached(queued)?.query_map([session], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })?;
        messages.retain(|message| is_gone(message));
        let mut untied = 0;
        for message in &messages {
            let untie = "UPDATE attachments SET message = NULL, state = 'rail'
                         WHERE session = ?1 AND message = ?2 AND state = 'queued'";
            untied += self.activity.write(|transaction| Ok(transaction.execute(untie, [session, message])?))?;
        }
        for arrival in arrivals.iter_mut().filter(|arrival| arrival.session == session) {
            untied += usize::from(arrival.message.take_if(|message| is_gone(message)).is_some());
        }
        Ok(untied as u32)
    }

    /// Waits until every upload that goes with `message` has ended, and gives the outcome.
    pub fn collect(&self, message: &str, call: &Call) -> Result<Delivery> {
        let session = session_of(call)?;
        let is_ours = |arrival: &Arrival| arrival.goes_with(session, Some(message));
        let lost = loop {
            let mut arrivals = self.arrivals.lock();
            if !arrivals.iter().any(|arrival| is_ours(arrival) && arrival.is_live()) {
                break arrivals.extract_if(.., |arrival| is_ours(arrival)).filter_map(into_lost).collect();
            }
            self.arrivals.ended.wait_for(&mut arrivals, WAIT_SLICE);
            call.check()?;
        };
        let rows = self.activity.read(|db| records::select(db, "session = ?1 AND message = ?2", [session, message]))?;
        let files = rows.into_iter().map(|row| StoredAttachment {
            path: self.objects.path(&row.attachment.sha256),
            attachment: row.attachment,
        });
        Ok(Delivery { files: files.collect(), lost })
    }

    /// Notes that the model is being told of the files of `message`.
    pub fn mark_sent(&self, message: &str, call: &Call) -> Result<()> {
        let values = [session_of(call)?, message];
        let sent = "UPDATE attachments SET state = 'sent' WHERE session = ?1 AND message = ?2";
        self.activity.write(|transaction| Ok(transaction.execute(sent, values).map(drop)?))
    }
}

fn into_lost(arrival: Arrival) -> Option<LostFile> {
    let Progress::Failed(reason) = arrival.progress else { return None };
    Some(LostFile { name: arrival.name, reason })
}
