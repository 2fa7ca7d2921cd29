//! The knowledge base: imported files, web clips and experiences, with their text and its index in one SQLite file.
//!
//! | Term | Meaning |
//! |---|---|
//! | Source | What a document is stored under: a file's real path, or `url:…`, `experience:…`, `attachment:…` |
//! | Path | A source as a caller sees it: relative, with `/`, inside the caller's workspace |
//! | Draft | A document made ready for storing, outside any transaction |
//! | Record | A stored document's row, without its text |
//! | Root | A file or folder that the user imported, and that is followed on the disk |

mod body;
mod disk;
mod draft;
mod edit;
mod entries;
mod experiences;
mod index;
mod list;
mod paths;
mod read;
mod record;
mod remove;
mod report;
mod search;
mod upkeep;

use std::sync::Arc;

pub use disk::{KbAddRequest, KbProgress, Progress};
pub use entries::Entry;
pub use experiences::{
    Experience, ExperienceText, KbExperience, KbExperiencesRequest, KbExperiencesResult, KbRememberRequest,
};
pub use list::{KbItem, KbKinds, KbListRequest, KbListResult, KbStats};
pub use read::{KbReadRequest, KbReadResult};
pub use record::KbKind;
pub use remove::{KbRemoveRequest, KbRemoveResult};
pub use report::{KbAddResult, KbFileReport, KbStatus};
pub use search::{KbGuess, KbHit, KbSearchRequest, KbSearchResult};

use crate::citations::Receipts;
use crate::extract::Reader;
use crate::store::{Database, Format, Home};
use crate::text::Chunking;
use crate::wire::{apply, wire};

static FORMAT: Format = Format {
    application_id: i32::from_be_bytes(*b"SBkb"),
    version: 1,
    // A page holds several compressed blocks, so little of it is left over.
    page_size: 32_768,
    schema: &[include_str!("schema.sql")],
    prepare: |connection| {
        connection.execute_batch("PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 256")?;
        index::register(connection)
    },
};

/// Bytes of source text and labels that one result shows the model. The rest of its limit is left for notes.
const SHOWN_BYTES: usize = 44_000;

/// Settings of the knowledge base.
#[apply(wire)]
pub struct KnowledgeSettings {
    /// The most characters in a chunk.
    pub chunk_size: u16,
    /// The most characters that a chunk repeats of the one before.
    pub chunk_overlap: u16,
    /// Larger files are not read.
    pub max_file_bytes: u32,
    /// Whether searches and lists leave out the files of other workspaces.
    pub workspace_only: bool,
}

/// The knowledge base.
pub struct Knowledge {
    home: Home,
    database: Database,
    reader: Arc<Reader>,
    receipts: Arc<Receipts>,
    settings: KnowledgeSettings,
    snapshots: index::Snapshots,
    background: disk::Background,
}

impl Knowledge {
    /// Opens nothing until first use.
    pub fn new(home: &Home, reader: Arc<Reader>, receipts: Arc<Receipts>, settings: KnowledgeSettings) -> Self {
        Self {
            home: home.clone(),
            database: Database::new(home.knowledge_file(), &FORMAT),
            reader,
            receipts,
            settings,
            snapshots: index::Snapshots::default(),
            background: disk::Background::default(),
        }
    }

    /// A knowledge base under `home` with the usual settings, which records no receipts.
    #[cfg(test)]
    pub(crate) fn for_tests(home: &Home) -> Arc<Self> {
        let receipts = Receipts::new(Arc::new(crate::store::Activity::new(home)), Default::default());
        let settings =
            KnowledgeSettings { chunk_size: 800, chunk_overlap: 120, max_file_bytes: 1 << 26, workspace_only: false };
        Arc::new(Self::new(home, Arc::new(Reader::new(Default::default())), Arc::new(receipts), settings))
    }

    /// The database, for backups and integrity checks.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// Ends background work and releases files.
    pub fn close(&self) {
        self.background.close();
        self.snapshots.clear();
        self.database.close();
    }

    /// Whether anything has used the store yet. What only looks in passing does not create it.
    fn exists(&self) -> bool {
        self.database.path().exists()
    }

    fn chunking(&self) -> Chunking {
        Chunking { size: self.settings.chunk_size.into(), overlap: self.settings.chunk_overlap.into() }
    }
}
