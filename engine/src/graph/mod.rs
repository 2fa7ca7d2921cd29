//! The map of a knowledge base: what each item is about, what is related, and where it all goes.
//!
//! | Step | Gives |
//! |---|---|
//! | `prose`, `words`, `terms` | The words and phrases of one document |
//! | `keywords` | Their weights among all documents |
//! | `links` | Each document's nearest neighbours |
//! | `clusters` | Topics |
//! | `layout` | Places |
//!
//! No step uses chance, so the same documents always give the same map.

mod clusters;
mod galaxy;
mod keywords;
mod layout;
mod links;
mod prose;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use galaxy::{Galaxy, GalaxyCluster, GalaxyEdge, GalaxyNode};
use terms::Terms;

use crate::knowledge::{KbItem, KbKind, Knowledge};
use crate::{Call, Code, Result};

/// More planets than this are only dust on a screen. It also bounds time and memory.
const MOST_PLANETS: usize = 5000;
const MOST_THREADS: usize = 4;
/// Documents read between two saves to the cache, which a cancelled call leaves for the next.
const BATCH: usize = 256;

/// Draws the map of a knowledge base, and keeps it until that changes.
pub struct Graph {
    knowledge: Arc<Knowledge>,
    /// Held while drawing, so that callers who ask together share the work.
    cache: Mutex<Cache>,
}

/// The revision and the workspace of a map.
type DrawnFor = (i64, Option<PathBuf>);

#[derive(Default)]
struct Cache {
    /// By [`content_key`], for the items of the last map.
    terms: FxHashMap<String, Terms>,
    last: Option<(DrawnFor, Arc<Galaxy>)>,
}

fn content_key(item: &KbItem) -> String {
    format!("{}{}", item.sha256, item.title)
}

impl Graph {
    /// Computes nothing until asked.
    pub fn new(knowledge: Arc<Knowledge>) -> Self {
        Self { knowledge, cache: Mutex::default() }
    }

    /// The map of what the caller's searches can find.
    pub fn galaxy(&self, call: &Call) -> Result<Arc<Galaxy>> {
        let mut cache = self.lock(call)?;
        let wanted = (self.knowledge.revision()?, call.caller.workspace.clone());
        if let Some((_, galaxy)) = cache.last.as_ref().filter(|(drawn, _)| *drawn == wanted) {
            return Ok(galaxy.clone());
        }
        let all = self.knowledge.items(call)?;
        let omitted = all.len().saturating_sub(MOST_PLANETS);
        let items = choose(all, MOST_PLANETS);
        let terms = &mut cache.terms;
        let galaxy = Arc::new(on_threads(|| {
            let terms = self.terms_of(&items, terms, call)?;
            Galaxy::draw(items, &terms, omitted, call)
        })?);
        cache.last = Some((wanted, galaxy.clone()));
        Ok(galaxy)
    }

    fn lock(&self, call: &Call) -> Result<MutexGuard<'_, Cache>> {
        loop {
            call.check()?;
            if let Some(cache) = self.cache.try_lock_for(Duration::from_millis(20)) {
                return Ok(cache);
            }
        }
    }

    /// Reads only what `known` lacks, and drops from it what is no longer needed.
    fn terms_of<'a>(
        &self,
        items: &[KbItem],
        known: &'a mut FxHashMap<String, Terms>,
        call: &Call,
    ) -> Result<Vec<&'a Terms>> {
        let keys: Vec<String> = items.iter().map(content_key).collect();
        let needed: FxHashSet<&String> = keys.iter().collect();
        known.retain(|key, _| needed.contains(key));
        let unread: Vec<_> = items.iter().zip(&keys).filter(|(_, key)| !known.contains_key(*key)).collect();
        let read = |&(item, key): &(&KbItem, &String)| {
            call.check()?;
            let opening = self.knowledge.text(item.id, terms::OPENING_BYTES)?;
            Ok((key.clone(), Terms::read(&item.title, item.tags.as_deref().unwrap_or_default(), &opening)))
        };
        for batch in unread.chunks(BATCH) {
            known.extend(batch.par_iter().map(read).collect::<Result<Vec<_>>>()?);
        }
        Ok(keys.iter().map(|key| &known[key]).collect())
    }
}

/// Runs `work` on a pool of threads that have all ended when it returns.
fn on_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(work))
        .map_err(|error| Code::INTERNAL.error(format!("cannot start a thread: {error}. Try again.")))?
}

/// Up to `most` items: clips and experiences, and the newest documents of each folder in turn, so that one large
/// import does not push every other topic off the map. They come back in an order that does not depend on their age.
fn choose(newest_first: Vec<KbItem>, most: usize) -> Vec<KbItem> {
    let mut taken: FxHashMap<PathBuf, usize> = FxHashMap::default();
    let with_turn = |item: KbItem| match Path::new(&item.path).parent() {
        Some(folder) if item.kind == KbKind::Doc => {
            (*taken.entry(folder.into()).and_modify(|turn| *turn += 1).or_default(), item)
        }
        _ => (0, item),
    };
    let mut turns: Vec<(usize, KbItem)> = newest_first.into_iter().map(with_turn).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    let mut chosen: Vec<KbItem> = turns.into_iter().take(most).map(|(_, item)| item).collect();
    chosen.sort_by(|a, b| (a.kind as u8, &a.path).cmp(&(b.kind as u8, &b.path)));
    chosen
}
