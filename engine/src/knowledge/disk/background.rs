//! The knowledge base's two threads: one follows the disk, and one stores what a search found to have changed.

use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::Sender;
use parking_lot::Mutex;

use super::file::{Freshness, Refusal};
use super::follow::{Follower, Signal};
use crate::Cancel;
use crate::knowledge::Knowledge;
use crate::knowledge::record::Record;

/// Neither thread exists until it has work.
#[derive(Default)]
pub(in crate::knowledge) struct Background {
    stopping: Cancel,
    follower: Mutex<Option<(Sender<Signal>, JoinHandle<()>)>>,
    catching_up: Mutex<Option<JoinHandle<()>>>,
}

impl Background {
    pub(super) fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    pub(super) fn roots_changed(&self) {
        if let Some((signals, _)) = &*self.follower.lock() {
            let _ = signals.try_send(Signal::Wake);
        }
    }

    pub fn close(&self) {
        self.stopping.cancel();
        self.roots_changed();
        let threads = [self.follower.lock().take().map(|(_, thread)| thread), self.catching_up.lock().take()];
        // A thread that panicked has said so already, and holds nothing.
        threads.into_iter().flatten().for_each(|thread| drop(thread.join()));
    }
}

impl Knowledge {
    /// From now until `close`, keeps imported folders in step with the disk, and finishes interrupted imports.
    pub fn follow(self: &Arc<Self>) {
        let mut follower = self.background.follower.lock();
        if follower.is_none() {
            let (signals, run) = Follower::prepare(self.clone(), self.background.stopping.clone());
            *follower = spawn("sourcebook-follow", run).map(|thread| (signals, thread));
        }
    }

    /// Says that the store is about to close: the imports that this cancels are to be resumed, not given up.
    pub fn stop(&self) {
        self.background.stopping.cancel();
    }

    /// Stores what a search or a read has learned of some files, without making it wait.
    ///
    /// If that fails or has to give way, the next call to meet those files reads them again.
    pub(in crate::knowledge) fn catch_up(self: &Arc<Self>, mut files: Vec<(Record, Freshness)>) {
        files.retain(|(record, freshness)| match freshness {
            Freshness::Current | Freshness::Missing | Freshness::Refused(Refusal::Failed(_)) => false,
            Freshness::Touched(stamp) => record.stamp != Some(*stamp),
            Freshness::Changed(_) | Freshness::Refused(Refusal::Skipped(_)) => true,
        });
        let mut running = self.background.catching_up.lock();
        if files.is_empty() || running.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return;
        }
        let knowledge = self.clone();
        *running = spawn("sourcebook-refresh", move || {
            let _ = knowledge.edit(&knowledge.background.stopping, |edit| {
                for (seen, freshness) in files {
                    let now = Record::with_id(edit.connection, seen.id)?;
                    match freshness {
                        _ if now.is_none_or(|now| (now.stamp, now.sha256) != (seen.stamp, seen.sha256)) => {}
                        Freshness::Touched(stamp) => edit.restamp(seen.id, Some(stamp), seen.encoding.as_deref())?,
                        Freshness::Changed(draft) => drop(edit.save(*draft)?),
                        _ => edit.delete(seen.id)?,
                    }
                }
                Ok(())
            });
        });
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    std::thread::Builder::new().name(name.into()).spawn(work).ok()
}
