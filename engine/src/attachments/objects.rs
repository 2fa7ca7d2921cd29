//! Bytes on the disk, named by SHA-256. An object appears whole or not at all.
//!
//! Objects are published and deleted only inside a write transaction of the activity database.
//! That is the lock which keeps one process from deleting what another is about to refer to.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, Transaction, params};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::REMOVE_FAILED;
use crate::extract::SNIFF_BYTES;
use crate::store::{Home, now_ms};
use crate::{Call, Error, Result};

/// Bytes handled between two looks at the cancellation flag.
pub(super) const BLOCK_BYTES: usize = 256 * 1024;
/// A partial file younger than this may not have been locked by its writer yet.
const LOCKING_GRACE: Duration = Duration::from_secs(1);

/// The folder of objects, and the one where their bytes gather first.
pub(super) struct Objects {
    folder: PathBuf,
    incoming: PathBuf,
}

/// Bytes on their way in. Dropping it deletes them.
pub(super) struct Incoming {
    file: NamedTempFile,
    hash: Sha256,
    size: u64,
    head: Vec<u8>,
}

/// Bytes that are whole and synced, but not yet an object.
pub(super) struct Sealed {
    file: NamedTempFile,
    pub sha256: String,
    pub size: u64,
    /// The first [`SNIFF_BYTES`].
    pub head: Vec<u8>,
}

impl Incoming {
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.as_file().write_all(bytes).map_err(Error::writing(self.file.path()))?;
        self.hash.update(bytes);
        self.head.extend_from_slice(&bytes[..bytes.len().min(SNIFF_BYTES - self.head.len())]);
        self.size += bytes.len() as u64;
        Ok(())
    }

    pub fn seal(self) -> Result<Sealed> {
        self.file.as_file().sync_all().map_err(Error::writing(self.file.path()))?;
        Ok(Sealed { file: self.file, sha256: hex::encode(self.hash.finalize()), size: self.size, head: self.head })
    }
}

impl Objects {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.objects(), incoming: home.root().join("incoming") }
    }

    pub fn path(&self, sha256: &str) -> PathBuf {
        sharded(&self.folder, sha256)
    }

    /// Whether an upload was ever begun.
    pub fn exist(&self) -> bool {
        self.incoming.exists() || self.folder.exists()
    }

    pub fn receive(&self) -> Result<Incoming> {
        Home::create_private(&self.incoming)?;
        let file = NamedTempFile::new_in(&self.incoming).map_err(Error::writing(&self.incoming))?;
        // Where the file system has no locks, `sweep_incoming` cannot take one either and leaves the file alone.
        let _ = file.as_file().try_lock();
        Ok(Incoming { file, hash: Sha256::new(), size: 0, head: Vec::new() })
    }

    /// Makes the bytes an object. An older copy is replaced, which mends one that was damaged.
    pub fn publish(&self, transaction: &Transaction, sealed: Sealed) -> Result<()> {
        let path = self.path(&sealed.sha256);
        let shard = path.parent().unwrap_or(&self.folder);
        if !shard.exists() {
            Home::create_private(shard)?;
            sync_folder(&self.folder)?;
        }
        if let Err(error) = sealed.file.into_temp_path().persist(&path) {
            // Windows may refuse to replace a file that another program has open.
            if hash_file(&path, &Call::default()).ok().as_ref() != Some(&sealed.sha256) {
                return Err(Error::writing(&path)(error.error));
            }
        }
        sync_folder(shard)?;
        let row = params![sealed.sha256, sealed.size as i64, now_ms()];
        transaction.prepare_cached("INSERT OR REPLACE INTO objects VALUES (?1, ?2, ?3)")?.execute(row)?;
        Ok(())
    }

    /// Deletes an object's file, unless the database lists the object.
    pub fn delete_unlisted(&self, transaction: &Transaction, sha256: &str) -> Result<()> {
        if transaction.prepare_cached("SELECT 1 FROM objects WHERE sha256 = ?1")?.exists([sha256])? {
            return Ok(());
        }
        let path = self.path(sha256);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(REMOVE_FAILED
                .error(format!("cannot delete {}: {error}. The next clean-up tries again.", path.display()))),
            _ => Ok(()),
        }
    }

    /// The hashes that have a file, listed or not.
    pub fn on_disk(&self) -> Vec<String> {
        hashes_in(&self.folder)
    }

    /// Deletes the partial files of processes that have died, and says how many bytes that freed.
    pub fn sweep_incoming(&self, _transaction: &Transaction) -> u64 {
        let sweep = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            let facts = file.metadata().ok()?;
            let abandoned = facts.modified().ok()?.elapsed().ok()? > LOCKING_GRACE && file.try_lock().is_ok();
            (abandoned && fs::remove_file(&path).is_ok()).then_some(facts.len())
        };
        entries(&self.incoming).filter_map(sweep).sum()
    }
}

/// Where an object is, or would be, under `home`.
pub fn object_path(home: &Home, sha256: &str) -> PathBuf {
    sharded(&home.objects(), sha256)
}

/// The hash and size of every object that an activity database lists.
pub fn listed_objects(connection: &Connection) -> Result<Vec<(String, u64)>> {
    let mut statement = connection.prepare("SELECT sha256, size FROM objects")?;
    let rows = statement.query_map([], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Whether `text` is a SHA-256 as objects are named.
pub(super) fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// `<folder>/<first two digits>/<hash>`.
pub(super) fn sharded(folder: &Path, sha256: &str) -> PathBuf {
    folder.join(&sha256[..2]).join(sha256)
}

/// The hashes that name a file in a sharded folder.
pub(super) fn hashes_in(folder: &Path) -> Vec<String> {
    entries(folder)
        .flat_map(|shard| entries(&shard))
        .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
        .filter(|name| is_sha256(name))
        .collect()
}

/// What is in a folder; nothing if it cannot be read.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Hands a file to `consume` block by block.
pub(super) fn read_blocks(path: &Path, call: &Call, mut consume: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut file = File::open(path).map_err(Error::reading(path))?;
    let mut block = vec![0; BLOCK_BYTES];
    loop {
        call.check()?;
        match file.read(&mut block).map_err(Error::reading(path))? {
            0 => return Ok(()),
            length => consume(&block[..length])?,
        }
    }
}

/// Up to `length` bytes of a file, from `offset`.
pub(super) fn read_slice(path: &Path, offset: u64, length: u64) -> Result<Vec<u8>> {
    let read = || {
        let mut file = File::open(path)?;
        let mut bytes = Vec::with_capacity(length.min(file.metadata()?.len()) as usize);
        file.seek(SeekFrom::Start(offset))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(Error::reading(path))
}

/// A file's SHA-256, as objects are named.
pub(crate) fn hash_file(path: &Path, call: &Call) -> Result<String> {
    let mut hash = Sha256::new();
    read_blocks(path, call, |block| {
        hash.update(block);
        Ok(())
    })?;
    Ok(hex::encode(hash.finalize()))
}

/// Makes a rename in `folder` survive a power cut, where the system has a way: Windows and some shares have none.
fn sync_folder(folder: &Path) -> Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    match cfg!(unix).then(|| File::open(folder)?.sync_all()) {
        Some(Err(error)) if !matches!(error.kind(), InvalidInput | Unsupported) => Err(Error::writing(folder)(error)),
        _ => Ok(()),
    }
}
