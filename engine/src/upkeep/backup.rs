//! A backup is a folder laid out like the store itself, made while the store is in use.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use tempfile::TempDir;

use super::doctor::{check_object, faults_in};
use super::hosts::LOCK_NAME;
use super::{IN_USE, NoHost, file_stamp};
use crate::attachments::{ALREADY_EXISTS, listed_objects, object_path};
use crate::store::{Database, Home};
use crate::wire::{apply, wire};
use crate::{Call, Code, Engine, Error, Result};

/// Pages copied between two looks at the cancellation flag.
const PAGES_PER_STEP: i32 = 2048;

/// What a backup or a restore copied.
#[apply(wire)]
pub struct CopyReport {
    /// The folder that now holds the copy.
    pub path: PathBuf,
    /// How many attachments' bytes it holds.
    pub attachments: usize,
    /// Its size, in bytes.
    pub bytes: u64,
    /// Attachments whose bytes were already missing or damaged.
    pub problems: Vec<String>,
    /// Where a restore moved the store that it replaced.
    pub replaced: Option<PathBuf>,
}

/// Copies the store into `destination`, which appears whole or not at all.
pub fn back_up(engine: &Engine, destination: &Path, call: &Call) -> Result<CopyReport> {
    let (knowledge, activity): (&Database, &Database) = (engine.knowledge.database(), &engine.activity);
    if !knowledge.path().exists() && !activity.path().exists() {
        let root = engine.home.root();
        return Err(Code::NOT_FOUND.error(format!("there is no store in {}. Check DSH_HOME.", root.display())));
    }
    let mut destination = std::path::absolute(destination).map_err(Error::writing(destination))?;
    // An empty folder gives way to the backup. Any other, and a mount point, gets a new folder inside it.
    let is_workspace = || dunce::canonicalize(&destination).ok() == call.workspace().ok();
    if destination.is_dir() && (is_workspace() || fs::remove_dir(&destination).is_err()) {
        destination.push(format!("sourcebook-{}", file_stamp()));
    }
    if destination.exists() {
        return Err(ALREADY_EXISTS.error(format!("{} exists already. Name a new folder.", destination.display())));
    }
    let mut copy = Copy::beside(&destination, &engine.home.root(), call)?;
    // A store that takes no more receipts is the one that most needs a backup.
    let _ = engine.receipts.flush();
    if activity.path().exists() {
        // The long copy comes first. Objects come and go only under the write lock, so holding that
        // while the snapshot begins and the few latecomers are copied makes the two agree.
        copy.objects(&activity.read(listed_objects)?)?;
        activity.read(|snapshot| {
            let mut catch_up = || copy.only_objects(&listed_objects(snapshot)?);
            match activity.write(|_| Ok(catch_up())) {
                // Nobody changes a store that cannot be written.
                Err(error) if error.code == Code::WRITE_FAILED => catch_up()?,
                locked => locked??,
            }
            copy.database(snapshot, &copy.to.activity_file())
        })?;
    }
    if knowledge.path().exists() {
        knowledge.read(|snapshot| copy.database(snapshot, &copy.to.knowledge_file()))?;
    }
    copy.verify(engine)?;
    copy.move_to(&destination)
}

/// Makes a copy of `backup` the store. One that is there already is moved aside, if `replace` allows.
pub fn restore(engine: &Engine, backup: &Path, replace: bool, call: &Call) -> Result<CopyReport> {
    let root = engine.home.root();
    let databases = [engine.home.knowledge_file(), engine.home.activity_file()];
    let occupied = databases.iter().any(|path| path.exists());
    if !databases.iter().filter_map(|path| path.file_name()).any(|name| backup.join(name).exists()) {
        return Err(Code::NOT_FOUND.error(format!("{} holds no backup. Name the backup's folder.", backup.display())));
    }
    if occupied && !replace {
        let root = root.display();
        return Err(ALREADY_EXISTS.error(format!("{root} holds a store. Add --replace to move it aside.")));
    }
    // A store that was moved to another disk is a link, which must go on leading to it.
    let root = dunce::canonicalize(&root).unwrap_or(root);
    let mut copy = Copy::beside(&root, backup, call)?;
    for database in [copy.to.knowledge_file(), copy.to.activity_file()] {
        // A store's folder that was copied by hand may have its latest changes in the write-ahead log.
        copy.file(&database.with_extension("sqlite-wal"))?;
        copy.file(&database)?;
    }
    copy.verify(engine)?;
    if copy.to.activity_file().exists() {
        copy.objects(&Database::new(copy.to.activity_file(), engine.activity.format()).read(listed_objects)?)?;
    }

    // The lock lies inside the folder, and Windows renames no folder in which a file is open.
    drop(NoHost::ensure(&engine.home, false)?);
    for database in [engine.knowledge.database(), &engine.activity] {
        database.close();
        ensure_unopened(database.path())?;
    }
    let aside = root.with_added_extension(format!("replaced-{}", file_stamp()));
    fs::rename(&root, &aside).map_err(Error::writing(&root))?;
    let report = copy.move_to(&root).inspect_err(|_| drop(fs::rename(&aside, &root)))?;
    if !occupied {
        let _ = fs::remove_file(aside.join(LOCK_NAME)).and_then(|()| fs::remove_dir(&aside));
    }
    Ok(CopyReport { replaced: aside.exists().then_some(aside), ..report })
}

/// Fails if another process has the database open. One that is too damaged to open is in use by none.
fn ensure_unopened(path: &Path) -> Result<()> {
    let lock = || -> Result<()> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(std::time::Duration::ZERO)?;
        Ok(connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")?)
    };
    if path.exists() && lock().is_err_and(|error| error.code == Code::STORE_BUSY) {
        return Err(IN_USE.error(format!("another program has {} open. Stop it and try again.", path.display())));
    }
    Ok(())
}

/// A store being copied into a hidden folder, which is deleted unless the copy is finished.
struct Copy<'a> {
    from: PathBuf,
    to: Home,
    staging: TempDir,
    /// Each object tried so far, with its size, or with what is wrong with it.
    objects: BTreeMap<String, Result<u64, String>>,
    call: &'a Call,
}

impl<'a> Copy<'a> {
    fn beside(destination: &Path, from: &Path, call: &'a Call) -> Result<Self> {
        let parent = destination.parent().unwrap_or(destination);
        Home::create_private(parent)?;
        let staging = TempDir::with_prefix_in(".sourcebook-partial-", parent).map_err(Error::writing(parent))?;
        let to = Home::new(staging.path());
        Home::create_private(&to.root())?;
        Ok(Self { from: from.into(), to, staging, objects: BTreeMap::new(), call })
    }

    fn source_of(&self, target: &Path) -> PathBuf {
        self.from.join(target.strip_prefix(self.to.root()).unwrap_or(target))
    }

    /// Copies a file, if it exists. Only its bytes: a backup may have been made read-only, and a store must not be.
    fn file(&self, target: &Path) -> Result<()> {
        let source = self.source_of(target);
        let mut input = match File::open(&source) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            input => input.map_err(Error::reading(&source))?,
        };
        Home::create_private(target.parent().unwrap_or(target))?;
        let mut output = File::create(target).map_err(Error::writing(target))?;
        io::copy(&mut input, &mut output).and_then(|_| output.sync_all()).map_err(Error::writing(target))
    }

    /// Copies the pages that `snapshot`'s open transaction sees.
    fn database(&self, snapshot: &Connection, target: &Path) -> Result<()> {
        snapshot.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
        let copy = || -> Result<()> {
            let mut output = Connection::open(target)?;
            let backup = Backup::new(snapshot, &mut output)?;
            while backup.step(PAGES_PER_STEP)? != StepResult::Done {
                self.call.check()?;
            }
            Ok(())
        };
        copy().map_err(|error| match error.code == Code::WRITE_FAILED {
            true => Error::writing(self.staging.path())(io::Error::other("the disk is full or failing")),
            false => error,
        })
    }

    /// Copies those of `listed` that have not been copied yet.
    fn objects(&mut self, listed: &[(String, u64)]) -> Result<()> {
        for (sha256, size) in listed {
            if self.objects.get(sha256).is_some_and(Result::is_ok) {
                continue;
            }
            self.file(&object_path(&self.to, sha256))?;
            let fault = check_object(&self.to, sha256, self.call)?;
            self.objects.insert(sha256.clone(), fault.map_or(Ok(*size), Err));
        }
        Ok(())
    }

    /// Makes the copy hold exactly the objects of `listed`.
    fn only_objects(&mut self, listed: &[(String, u64)]) -> Result<()> {
        let mut earlier = std::mem::take(&mut self.objects);
        self.objects.extend(listed.iter().filter_map(|(sha256, _)| earlier.remove_entry(sha256)));
        for withdrawn in earlier.keys() {
            let _ = fs::remove_file(object_path(&self.to, withdrawn));
        }
        self.objects(listed)
    }

    /// Fails unless this release can open each copied database and finds it sound.
    fn verify(&self, engine: &Engine) -> Result<()> {
        let files = [
            (self.to.knowledge_file(), engine.knowledge.database().format()),
            (self.to.activity_file(), engine.activity.format()),
        ];
        for (copy, format) in files.into_iter().filter(|(copy, _)| copy.exists()) {
            let [source_name, copy_name] = [&self.source_of(&copy), &copy].map(|path| path.display().to_string());
            if copy.metadata().is_ok_and(|file| file.len() == 0) {
                return Err(Code::STORE_DAMAGED.error(format!("{source_name} is empty, so nothing was copied.")));
            }
            let faults = faults_in(&Database::new(copy, format), self.call)
                .map_err(|error| error.code.error(error.message.replace(&copy_name, &source_name)))?;
            if let Some(fault) = faults.first() {
                let message = format!("{source_name} is damaged ({fault}), so nothing was copied.");
                return Err(Code::STORE_DAMAGED.error(message));
            }
        }
        Ok(())
    }

    fn move_to(self, destination: &Path) -> Result<CopyReport> {
        let databases = [self.to.knowledge_file(), self.to.activity_file()];
        let mut bytes = databases.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
        let (mut attachments, mut problems) = (0, Vec::new());
        for object in self.objects.into_values() {
            match object {
                Ok(size) => (attachments, bytes) = (attachments + 1, bytes + size),
                Err(problem) => problems.push(problem),
            }
        }
        fs::rename(self.to.root(), destination).map_err(Error::writing(destination))?;
        Ok(CopyReport { path: destination.into(), attachments, bytes, problems, replaced: None })
    }
}
