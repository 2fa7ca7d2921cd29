//! The index at one revision, as a search needs it: where each document's chunks are, and the lists read so far.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;
use rusqlite::Connection;

use super::postings::for_each_row;
use super::rows::{CLASS_COUNTS, CLASSES};
use crate::Result;
use crate::knowledge::KbKind;
use crate::knowledge::record::damaged;
use crate::text::rank::Postings;

/// Bytes of posting lists kept in memory.
const CACHE_BYTES: usize = 48 << 20;

/// One document in the index.
pub(in crate::knowledge) struct Placement {
    pub id: i64,
    pub kind: KbKind,
    /// Its chunks' places among all chunks, which unlike their numbers have no gaps.
    pub slots: Range<usize>,
    first_chunk: i64,
}

/// What is the same for every search until the next change.
pub(in crate::knowledge) struct Snapshot {
    revision: i64,
    /// In the order of their slots.
    pub placements: Vec<Placement>,
    /// For each slot.
    lengths: Vec<u16>,
    pub average_length: f32,
    cache: Mutex<Cache>,
    /// Every word, each between two line breaks.
    pub(super) words: OnceLock<String>,
}

struct Cache {
    lists: LruCache<Box<str>, Arc<Postings>>,
    bytes: usize,
}

/// The latest snapshot.
#[derive(Default)]
pub(in crate::knowledge) struct Snapshots(Mutex<Option<Arc<Snapshot>>>);

impl Snapshots {
    /// The snapshot of what `connection` sees, or `None` if the index must be rebuilt first.
    pub fn get(&self, connection: &Connection) -> Result<Option<Arc<Snapshot>>> {
        let revision = super::revision(connection)?;
        let mut latest = self.0.lock();
        if latest.as_ref().is_none_or(|snapshot| snapshot.revision != revision) {
            *latest = None;
            if super::is_up_to_date(connection)? {
                *latest = Some(Arc::new(Snapshot::load(connection, revision)?));
            }
        }
        Ok(latest.clone())
    }

    pub fn clear(&self) {
        *self.0.lock() = None;
    }
}

impl Snapshot {
    fn load(connection: &Connection, revision: i64) -> Result<Self> {
        let (mut placements, mut lengths) = (Vec::new(), Vec::new());
        let mut select = connection.prepare_cached("SELECT * FROM placements ORDER BY first_chunk")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let first_slot = lengths.len();
            let stored = row.get_ref(3)?.as_blob().map_err(|_| damaged("an index that cannot be read"))?;
            lengths.extend(stored.as_chunks().0.iter().map(|&length| u16::from_le_bytes(length)));
            let slots = first_slot..lengths.len();
            placements.push(Placement { first_chunk: row.get(0)?, id: row.get(1)?, kind: row.get(2)?, slots });
        }
        let total: u64 = lengths.iter().map(|&length| u64::from(length)).sum();
        Ok(Self {
            revision,
            placements,
            average_length: total.max(1) as f32 / lengths.len().max(1) as f32,
            lengths,
            cache: Mutex::new(Cache { lists: LruCache::unbounded(), bytes: 0 }),
            words: OnceLock::new(),
        })
    }

    /// The number of chunks.
    pub fn slots(&self) -> usize {
        self.lengths.len()
    }

    /// The chunks that have `term`. `connection` must see this snapshot's revision.
    pub fn postings(&self, connection: &Connection, term: &str) -> Result<Arc<Postings>> {
        if let Some(list) = self.cache.lock().lists.get(term) {
            return Ok(list.clone());
        }
        let list = Arc::new(self.read_postings(connection, term)?);
        let cost = |list: &Postings| 200 + list.bytes();
        let mut cache = self.cache.lock();
        if cache.lists.put(term.into(), list.clone()).is_none() {
            cache.bytes += cost(&list);
        }
        while cache.bytes > CACHE_BYTES
            && let Some((_, oldest)) = cache.lists.pop_lru()
        {
            cache.bytes -= cost(&oldest);
        }
        Ok(list)
    }

    fn read_postings(&self, connection: &Connection, term: &str) -> Result<Postings> {
        let mut list = Postings::default();
        let mut rest = &self.placements[..];
        let per_length = self.average_length.recip();
        for_each_row(connection, term, |row_id| {
            let (chunk, class) = (row_id / CLASSES, row_id.rem_euclid(CLASSES));
            rest = from_holder_of(chunk, rest);
            let Some(placement) = rest.first().filter(|placement| placement.first_chunk <= chunk) else { return };
            let slot = placement.slots.start + (chunk - placement.first_chunk) as usize;
            if slot < placement.slots.end {
                list.push(slot, CLASS_COUNTS[class as usize], f32::from(self.lengths[slot]) * per_length);
            }
        })?;
        list.seal(self.slots());
        Ok(list)
    }
}

/// `placements` from the last that starts at or before `chunk`. That is usually one of the first few.
#[inline]
fn from_holder_of(chunk: i64, placements: &[Placement]) -> &[Placement] {
    if placements.get(1).is_none_or(|next| next.first_chunk > chunk) {
        return placements;
    }
    let mut reach = 2;
    while placements.get(reach).is_some_and(|placement| placement.first_chunk <= chunk) {
        reach *= 2;
    }
    let near = &placements[..reach.min(placements.len())];
    &placements[near.partition_point(|placement| placement.first_chunk <= chunk).saturating_sub(1)..]
}
