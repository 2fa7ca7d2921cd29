//! Brings the stored files of one root in step with the disk.
//!
//! Files are read and analysed on every core, a batch ahead of the one thread that writes. Each batch is a
//! transaction, so a killed import loses one at most, and the next passes over what is already in.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Refusal, is_missing, is_unchanged};
use super::import::Progress;
use super::root::{Removals, Root};
use super::walk::{Candidate, Changes, Walk};
use crate::knowledge::draft::Draft;
use crate::knowledge::index::SeenWords;
use crate::knowledge::record::{Record, chunking_code};
use crate::knowledge::{KbFileReport, KbStatus, Knowledge, body};
use crate::store::Home;
use crate::{Cancel, Code, Error, Result};

/// Bytes of files in one transaction.
const BATCH_BYTES: u64 = 6 << 20;
/// What a file counts for in a batch, at the least.
const MIN_FILE_BYTES: u64 = 2 << 10;
/// Threads that read files. More would only wait for the one that writes.
const MAX_READERS: usize = 4;
/// A pause between transactions, in which another process can begin one.
const TURN: Duration = Duration::from_millis(2);

/// One run over a root.
pub(super) struct Sync<'a> {
    pub root: &'a Root,
    /// The changes to look at, or `None` for everything.
    pub only: Option<&'a Changes>,
    /// The encoding that this run gives every file, in place of the one that each was given before.
    pub encoding: Option<Option<String>>,
    /// Whether files that are gone are removed. If not, they are kept unless they were only renamed.
    pub prunes: bool,
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

/// A file to read.
struct Task {
    file: Candidate,
    stored: Option<Box<Record>>,
    encoding: Option<String>,
}

/// What became of the files so far. Reports name them by their sources.
#[derive(Default)]
struct Outcome {
    reports: Vec<KbFileReport>,
    /// The hashes of the texts that were new under their paths.
    arrived: FxHashSet<[u8; 32]>,
}

impl Knowledge {
    /// `entering` is called with each folder before it is listed.
    pub(super) fn sync(&self, sync: &Sync, entering: &mut dyn FnMut(&Path)) -> Result<Vec<KbFileReport>> {
        let Sync { root, only, cancel, .. } = *sync;
        let (roots, removals) =
            self.database.read(|connection| Ok((Root::all(connection)?, Removals::load(connection)?)))?;
        let home = Home::new(dunce::canonicalize(self.home.dsh()).unwrap_or_else(|_| self.home.dsh().into()));
        // The store is read first, so that a file which another process adds meanwhile is not taken for gone.
        let mut stored = self.stored_files(root, only)?;
        let found = Walk { root, home: &home, removals: &removals, only, entering, cancel }.run()?;

        let mut outcome = Outcome::default();
        let mut tasks = Vec::with_capacity(found.files.len().saturating_sub(stored.len()));
        for file in found.files {
            let source = file.path.to_string_lossy();
            let stored = match stored.remove(&*source) {
                None if !file.path.starts_with(&root.path) => {
                    self.database.read(|store| Record::with_source(store, &source))?
                }
                stored => stored,
            };
            let inherited = || match &stored {
                Some(record) => record.encoding.clone(),
                None => roots.iter().rfind(|root| root.covers(&file.path)).and_then(|root| root.encoding.clone()),
            };
            let encoding = sync.encoding.clone().unwrap_or_else(inherited);
            let is_current = |record: &Record| {
                is_unchanged(record, file.stamp)
                    && record.encoding == encoding
                    && record.chunking == chunking_code(self.chunking())
            };
            match stored {
                Some(record) if is_current(&record) => {
                    outcome.reports.push(KbFileReport::new(record.source, KbStatus::Unchanged, record.chunk_count));
                }
                stored => tasks.push(Task { file, stored: stored.map(Box::new), encoding }),
            }
        }
        self.store_files(sync, tasks, &mut outcome)?;

        let refused: FxHashMap<&Path, &Refusal> =
            found.refused.iter().map(|(path, why)| (path.as_path(), why)).collect();
        let mut leaving = Vec::new();
        for record in stored.into_values() {
            if let Some(reason) = reason_to_remove(sync, &record, &roots, &refused, &outcome) {
                outcome.reports.push(KbFileReport::because(record.source.clone(), KbStatus::Removed, reason));
                leaving.push(record);
            }
        }
        let removed_chunks = self.delete_files(&leaving, cancel)?;
        let removed: FxHashSet<&Path> = leaving.iter().filter_map(Record::file).collect();
        let passed = found.refused.iter().filter(|(path, _)| !removed.contains(path.as_path()));
        outcome.reports.extend(passed.map(|(path, refusal)| refusal.report(path)));

        let written =
            outcome.reports.iter().filter(|report| matches!(report.status, KbStatus::Added | KbStatus::Updated));
        self.settle(removed_chunks + written.map(|report| u64::from(report.chunks)).sum::<u64>(), cancel)?;
        Ok(outcome.reports)
    }

    /// Deletes documents in batches, and gives the number of their chunks.
    pub(in crate::knowledge) fn delete_files(&self, records: &[Record], cancel: &Cancel) -> Result<u64> {
        for batch in batches(records, |record| record.bytes.into()) {
            if cancel.is_cancelled() {
                return Err(Error::aborted());
            }
            self.edit(cancel, |edit| batch.iter().try_for_each(|record| edit.delete(record.id)))?;
            std::thread::sleep(TURN);
        }
        Ok(records.iter().map(|record| u64::from(record.chunk_count)).sum())
    }

    /// The stored files that a walk would come across, by source.
    fn stored_files(&self, root: &Root, only: Option<&Changes>) -> Result<FxHashMap<String, Record>> {
        let places: Vec<&PathBuf> = match only {
            Some(changes) if !changes.include(&root.path) => changes.paths().filter(|path| root.covers(path)).collect(),
            _ => vec![&root.path],
        };
        self.database.read(|connection| {
            let mut stored = FxHashMap::default();
            for place in places {
                let records = Record::within(connection, place)?.into_iter();
                let reached = records.filter(|record| root.recursive || root.covers(Path::new(&record.source)));
                stored.extend(reached.map(|record| (record.source.clone(), record)));
            }
            Ok(stored)
        })
    }

    fn store_files(&self, sync: &Sync, tasks: Vec<Task>, outcome: &mut Outcome) -> Result<()> {
        if tasks.is_empty() {
            return Ok(());
        }
        sync.progress.expect(tasks.len());
        outcome.reports.reserve(tasks.len());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.min(MAX_READERS).min(tasks.len())).build();
        let pool = pool.map_err(|error| Code::INTERNAL.error(format!("cannot start a thread: {error}.")))?;
        let (seen, stop) = (SeenWords::default(), sync.cancel.child_token());
        let (sender, receiver) = sync_channel(0);
        std::thread::scope(|scope| {
            let _stop_reading = stop.clone().drop_guard();
            scope.spawn(|| {
                let sender = sender;
                for batch in batches(&tasks, |task| task.file.size) {
                    let read = |task| self.prepare(task, &seen, &stop);
                    let drafts: Vec<_> = pool.install(|| batch.par_iter().map(read).collect());
                    if sender.send((batch, drafts)).is_err() {
                        break;
                    }
                }
            });
            for (batch, drafts) in receiver {
                if sync.cancel.is_cancelled() {
                    return Err(Error::aborted());
                }
                self.write_batch(sync, batch, drafts, outcome)?;
                sync.progress.stored(batch.len());
                std::thread::sleep(TURN);
            }
            Ok(())
        })
    }

    fn prepare(&self, task: &Task, seen: &SeenWords, cancel: &Cancel) -> Result<Draft, Refusal> {
        if cancel.is_cancelled() {
            return Err(Error::aborted().into());
        }
        let mut draft = self.read_file(&task.file.path, task.encoding.clone(), cancel)?;
        if !task.stored.as_ref().is_some_and(|record| record.matches(&draft)) {
            draft.blocks = Some(body::compress(&draft.document.text)?);
            // A large text's rows are made as they are written, or they would take several times its size.
            draft.rows = (draft.document.text.len() as u64 <= BATCH_BYTES).then(|| draft.searchable().rows(seen));
        }
        Ok(draft)
    }

    fn write_batch(
        &self,
        sync: &Sync,
        batch: &[Task],
        drafts: Vec<Result<Draft, Refusal>>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.edit(sync.cancel, |edit| {
            let removals = Removals::load(edit.connection)?;
            for (Task { file, stored, .. }, draft) in batch.iter().zip(drafts) {
                let report = match (draft, stored) {
                    // The user removed it while this import ran.
                    _ if removals.bar(&file.path, &sync.root.path) => continue,
                    (Ok(draft), _) => {
                        outcome.arrived.extend(stored.is_none().then_some(draft.sha256));
                        edit.save_reported(draft)?
                    }
                    (Err(Refusal::Skipped(reason)), Some(record)) => {
                        edit.delete(record.id)?;
                        KbFileReport::because(record.source.clone(), KbStatus::Removed, reason)
                    }
                    (Err(refusal), _) => refusal.report(&file.path),
                };
                outcome.reports.push(report);
            }
            Ok(())
        })
    }
}

/// Why a stored file that the walk did not offer must leave, if it must.
fn reason_to_remove(
    sync: &Sync,
    record: &Record,
    roots: &[Root],
    refused: &FxHashMap<&Path, &Refusal>,
    outcome: &Outcome,
) -> Option<String> {
    let path = record.file()?;
    let refusal = path.ancestors().find_map(|above| refused.get_key_value(above));
    match refusal {
        Some((_, Refusal::Failed(_))) => None,
        _ if !is_missing(path) && path.is_file() => {
            let (passed, refusal) = refusal?;
            let is_named_outright = roots.iter().any(|root| root.path.starts_with(passed) && root.covers(path));
            (!is_named_outright).then(|| refusal.reason())
        }
        _ if outcome.arrived.contains(&record.sha256) => Some("renamed".into()),
        _ => sync.prunes.then(|| "the file is gone".into()),
    }
}

/// Runs of items that weigh a batch each. The first few are smaller, so that the writer starts soon.
fn batches<T>(mut items: &[T], bytes: impl Fn(&T) -> u64) -> impl Iterator<Item = &[T]> {
    let mut limit = BATCH_BYTES / 8;
    std::iter::from_fn(move || {
        let mut total = 0;
        let fit = items.iter().take_while(|item| {
            total += bytes(item).max(MIN_FILE_BYTES);
            total <= limit
        });
        let (batch, rest) = items.split_at_checked(fit.count().max(1))?;
        (items, limit) = (rest, BATCH_BYTES.min(2 * limit));
        Some(batch)
    })
}
