//! Holds new receipts in memory and writes them in batches, so that no search waits for the disk.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::CitationSettings;
use super::retention::Pruner;
use super::write::{Entry, write_entries};
use crate::Result;
use crate::store::Activity;

/// How long a receipt waits for others to share its transaction.
const BATCH_WINDOW: Duration = Duration::from_millis(100);
/// How long the writer waits after a failure.
const RETRY_DELAY: Duration = Duration::from_secs(5);
/// Above this many bytes of pending text, whoever adds more does the writing.
const MAX_PENDING_BYTES: usize = 32 << 20;

pub(super) struct Queue {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

struct Shared {
    activity: Arc<Activity>,
    pending: Mutex<Pending>,
    changed: Condvar,
    /// Held throughout a batch, so that a flush also waits for one that is under way.
    writing: Mutex<Pruner>,
}

#[derive(Default)]
struct Pending {
    entries: Vec<Entry>,
    bytes: usize,
    closed: bool,
}

impl Queue {
    pub fn new(activity: Arc<Activity>, settings: CitationSettings) -> Self {
        let writing = Mutex::new(Pruner::new(settings));
        let shared = Shared { activity, pending: Mutex::default(), changed: Condvar::new(), writing };
        Self { shared: Arc::new(shared), thread: Mutex::new(None) }
    }

    pub fn push(&self, entry: Entry) {
        let mut pending = self.shared.pending.lock();
        pending.bytes += entry.bytes();
        pending.entries.push(entry);
        let can_wait = !pending.closed && pending.bytes <= MAX_PENDING_BYTES;
        if can_wait && (pending.entries.len() > 1 || self.wake_writer()) {
            return;
        }
        drop(pending);
        // A failure is reported by the next check, which flushes again.
        let _ = self.flush();
    }

    /// Starts the writing thread if need be, and says whether there is one.
    fn wake_writer(&self) -> bool {
        let mut thread = self.thread.lock();
        if thread.is_none() {
            let shared = self.shared.clone();
            *thread = std::thread::Builder::new().name("receipts".into()).spawn(move || shared.run()).ok();
        }
        self.shared.changed.notify_one();
        thread.is_some()
    }

    pub fn flush(&self) -> Result<()> {
        self.shared.flush()
    }

    pub fn close(&self) {
        self.shared.pending.lock().closed = true;
        self.shared.changed.notify_one();
        let thread = self.thread.lock().take();
        // Nobody is left to tell of a failure in either.
        let _ = thread.map(JoinHandle::join);
        let _ = self.flush();
    }
}

/// A store that was never closed still writes what it holds, and leaves no thread behind.
impl Drop for Queue {
    fn drop(&mut self) {
        self.close();
    }
}

impl Shared {
    fn run(&self) {
        let mut delay = BATCH_WINDOW;
        loop {
            let mut pending = self.pending.lock();
            self.changed.wait_while(&mut pending, |pending| pending.entries.is_empty() && !pending.closed);
            self.changed.wait_while_for(&mut pending, |pending| !pending.closed, delay);
            if pending.closed {
                return;
            }
            drop(pending);
            delay = if self.flush().is_ok() { BATCH_WINDOW } else { RETRY_DELAY };
        }
    }

    fn flush(&self) -> Result<()> {
        let mut pruner = self.writing.lock();
        let (entries, bytes) = {
            let mut pending = self.pending.lock();
            (std::mem::take(&mut pending.entries), std::mem::take(&mut pending.bytes))
        };
        if entries.is_empty() {
            return Ok(());
        }
        let written = self.activity.write(|transaction| {
            write_entries(transaction, &entries)?;
            pruner.after_writing(transaction, bytes)
        });
        // Only a store that stays unwritable until the queue is full costs receipts.
        if written.is_err() && bytes <= MAX_PENDING_BYTES {
            let mut pending = self.pending.lock();
            pending.entries.splice(..0, entries);
            pending.bytes += bytes;
            self.changed.notify_one();
        }
        written
    }
}
