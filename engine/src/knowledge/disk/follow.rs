//! Follows the imported folders through the operating system's notifications.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::file::is_missing;
use super::import::Progress;
use super::root::Root;
use super::sync::Sync;
use super::walk::Changes;
use crate::knowledge::Knowledge;
use crate::{Cancel, Result};

/// How often the list of roots is read, since another process may add to it.
const TICK: Duration = Duration::from_secs(2);
/// Changes are dealt with once the disk has been quiet for this long, and at the latest after `TICK`.
const QUIET: Duration = Duration::from_millis(200);
/// How often a root is walked when it cannot be watched, or its last walk failed.
const RETRY: Duration = Duration::from_secs(30);
/// Changed paths that are remembered. After more, everything is walked.
const MAX_CHANGES: usize = 10_000;
/// Linux watches one folder at a time anyway, so there the ignored ones are left out. Elsewhere one watch covers a
/// tree, and on Windows a watch on each folder would stop the user from renaming those above it.
const WATCH_EACH_FOLDER: bool = cfg!(not(any(windows, target_os = "macos")));

/// What wakes the follower.
pub(super) enum Signal {
    Changed(PathBuf),
    /// The roots have changed, or the store is closing.
    Wake,
}

/// A root that is being followed.
struct Followed {
    root: Root,
    /// When to walk all of it, whether or not it is known to have changed.
    due: Option<Instant>,
}

pub(super) struct Follower {
    knowledge: Arc<Knowledge>,
    stopping: Cancel,
    signals: Receiver<Signal>,
    sender: Sender<Signal>,
    /// Set when notifications were lost.
    overflowed: Arc<AtomicBool>,
    watcher: Option<RecommendedWatcher>,
    followed: HashMap<PathBuf, Followed>,
    is_first_round: bool,
}

impl Follower {
    /// The means to wake a follower, and the work of its thread.
    pub fn prepare(knowledge: Arc<Knowledge>, stopping: Cancel) -> (Sender<Signal>, impl FnOnce() + Send) {
        let (sender, signals) = bounded(MAX_CHANGES);
        let follower = Self {
            knowledge,
            stopping,
            signals,
            sender: sender.clone(),
            overflowed: Arc::default(),
            watcher: None,
            followed: HashMap::new(),
            is_first_round: true,
        };
        (sender, move || follower.run())
    }

    fn run(mut self) {
        loop {
            // The first wait also keeps this out of the way of a host that is starting.
            let changes = self.wait_for_changes();
            if self.stopping.is_cancelled() {
                return;
            }
            // A store that cannot be read is reported by every tool, and is tried again here.
            if self.knowledge.exists() && self.read_roots().is_ok() {
                self.sync_roots(&changes);
            }
        }
    }

    fn wait_for_changes(&self) -> Changes {
        let mut changes = Changes::default();
        let mut signal = self.signals.recv_timeout(TICK);
        let latest = Instant::now() + TICK;
        while let Ok(Signal::Changed(mut path)) = signal {
            if path.ends_with(".gitignore") {
                path.pop();
            }
            changes.add(path);
            if changes.len() >= MAX_CHANGES || Instant::now() >= latest {
                break;
            }
            signal = self.signals.recv_timeout(QUIET);
        }
        changes
    }

    fn read_roots(&mut self) -> Result<()> {
        let mut roots = self.knowledge.database.read(Root::all)?;
        // An import that is incomplete at the start was interrupted. One that appears later is somebody's running.
        roots.retain(|root| root.complete || self.is_first_round || self.followed.contains_key(&root.path));
        self.is_first_round = false;
        let mut before = std::mem::take(&mut self.followed);
        for root in roots {
            let same = before.remove(&root.path).filter(|old| old.root.recursive == root.recursive);
            let due = same.map_or(Some(Instant::now()), |old| old.due);
            self.followed.insert(root.path.clone(), Followed { root, due });
        }
        // Roots can share a watch, so when one goes the rest are watched afresh.
        if !before.is_empty() || self.overflowed.swap(false, Ordering::Relaxed) {
            self.watcher = None;
            self.followed.values_mut().for_each(|followed| followed.due = Some(Instant::now()));
        }
        Ok(())
    }

    fn sync_roots(&mut self, changes: &Changes) {
        if self.watcher.is_none() && !self.followed.is_empty() {
            self.watcher = self.new_watcher();
        }
        for Followed { root, due } in self.followed.values_mut() {
            let is_due = due.is_some_and(|due| due <= Instant::now());
            if !is_due && !changes.touch(&root.path) {
                continue;
            }
            if is_missing(&root.path) {
                *due = Some(Instant::now());
                continue;
            }
            let only = (!is_due).then_some(changes);
            let mut is_watched = true;
            let mut watch = |path: &Path, mode| {
                is_watched &= self.watcher.as_mut().is_some_and(|watcher| watcher.watch(path, mode).is_ok());
            };
            if only.is_none_or(|changes| changes.include(&root.path)) {
                match root.path.parent() {
                    // Editors replace a file when they save it, which would end a watch on the file itself.
                    Some(folder) if root.path.is_file() => watch(folder, MODE),
                    _ => watch(&root.path, MODE),
                }
            }
            let mut entering = |folder: &Path| {
                if WATCH_EACH_FOLDER && only.is_none_or(|changes| changes.include(folder)) {
                    watch(folder, MODE);
                }
            };
            let progress = &Progress::default();
            let sync = Sync { root, only, encoding: None, prunes: false, progress, cancel: &self.stopping };
            let outcome =
                self.knowledge.sync(&sync, &mut entering).and_then(|_| self.knowledge.complete(root, &self.stopping));
            if outcome.is_err() || !is_watched {
                *due = Some(Instant::now() + RETRY);
            } else if is_due {
                *due = None;
            }
        }
    }

    fn new_watcher(&self) -> Option<RecommendedWatcher> {
        let (sender, overflowed) = (self.sender.clone(), self.overflowed.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let paths = event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths);
            let send = |path| sender.try_send(Signal::Changed(path)).is_ok();
            if !paths.is_some_and(|paths| paths.into_iter().all(send)) {
                overflowed.store(true, Ordering::Relaxed);
            }
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        RecommendedWatcher::new(handler, config).ok()
    }
}

/// One mode for all, since a second watch on a folder replaces the first.
const MODE: RecursiveMode = if WATCH_EACH_FOLDER { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
