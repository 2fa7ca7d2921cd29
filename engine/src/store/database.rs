//! One SQLite file, opened on first use: one writer, and readers that never wait for it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use super::Home;
use crate::{Cancel, Code, Error, Result};

/// How long a writer waits for another process's transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// Read connections kept open between calls.
const IDLE_READERS: usize = 4;

/// What a database file must be.
#[derive(Debug)]
pub struct Format {
    /// Stored as `PRAGMA application_id`, to tell our files from others.
    pub application_id: i32,
    /// Stored as `PRAGMA user_version`. A file with a higher one is refused untouched.
    pub version: i32,
    /// Bytes per page of a new file.
    pub page_size: u32,
    /// The statements that create a new file's tables.
    pub schema: &'static [&'static str],
    /// Runs on every new connection, to register functions or set pragmas.
    pub prepare: fn(&Connection) -> Result<()>,
}

/// A database that several threads and processes use at once.
pub struct Database {
    path: PathBuf,
    format: &'static Format,
    writer: Mutex<Option<Connection>>,
    readers: Mutex<Vec<Connection>>,
}

impl Database {
    /// Names the file; it is opened, or created, by the first read or write.
    pub fn new(path: PathBuf, format: &'static Format) -> Self {
        Self { path, format, writer: Mutex::new(None), readers: Mutex::new(Vec::new()) }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file must be.
    pub fn format(&self) -> &'static Format {
        self.format
    }

    /// Runs `work` on one consistent snapshot.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = self.readers.lock().pop();
        let mut connection = match idle.map_or_else(|| self.connect(), Ok) {
            Err(error) if error.code == Code::WRITE_FAILED => return work(&self.open_frozen().ok_or(error)?),
            connection => connection?,
        };
        let result = work(&*connection.transaction()?);
        let mut readers = self.readers.lock();
        if readers.len() < IDLE_READERS {
            readers.push(connection);
        }
        result
    }

    /// Runs `work` in one transaction, which is on the disk when this returns. An error undoes it.
    pub fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.write_unless(&Cancel::new(), work)
    }

    /// As [`write`](Self::write), but stops waiting for another process's transaction once `cancel` fires.
    pub fn write_unless<T>(&self, cancel: &Cancel, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.with_writer(|connection| {
            let begin = || Ok(Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?);
            let transaction = without_waiting(connection, || retry_while_busy(cancel, begin))?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    /// Gives free pages and the write-ahead log back to the disk, as far as other processes allow just now.
    pub fn shrink(&self) -> Result<()> {
        self.with_writer(|connection| {
            let drain = |sql| Ok(connection.prepare(sql)?.query_map([], |_| Ok(()))?.try_for_each(|row| row)?);
            let shrink = || drain("PRAGMA incremental_vacuum").and_then(|()| drain("PRAGMA wal_checkpoint(TRUNCATE)"));
            without_waiting(connection, shrink)
                .or_else(|error| if error.code == Code::STORE_BUSY { Ok(()) } else { Err(error) })
        })
    }

    /// Lends the writing connection outside any transaction, for checkpoints and `VACUUM`.
    pub fn with_writer<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        let result = match &mut *writer {
            Some(connection) => work(connection),
            none => work(none.insert(self.connect()?)),
        };
        // A fair hand-over lets a short write in between two batches of a long import.
        parking_lot::MutexGuard::unlock_fair(writer);
        result
    }

    /// Closes every idle connection.
    pub fn close(&self) {
        self.readers.lock().clear();
        *self.writer.lock() = None;
    }

    fn connect(&self) -> Result<Connection> {
        if let Some(folder) = self.path.parent() {
            Home::create_private(folder)?;
        }
        self.open().map_err(|error| Error { message: format!("{}: {}", self.path.display(), error.message), ..error })
    }

    fn open(&self) -> Result<Connection> {
        let mut connection = Connection::open(&self.path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        if self.is_new(&*connection.transaction()?)? {
            self.create(&mut connection)?;
        }
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608;",
        )?;
        (self.format.prepare)(&connection)?;
        Ok(connection)
    }

    /// Opens the file where SQLite cannot make the index of its log, as in a read-only folder.
    ///
    /// With no log there is no writer, and the file is whole. The connection sees no later change, so it is not kept.
    fn open_frozen(&self) -> Option<Connection> {
        let has_log = Path::new(&format!("{}-wal", self.path.display())).metadata().is_ok_and(|log| log.len() > 0);
        let address = url::Url::from_file_path(&self.path).ok().filter(|_| !has_log)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("{address}?immutable=1"), flags).ok()?;
        (self.is_new(&connection) == Ok(false) && (self.format.prepare)(&connection).is_ok()).then_some(connection)
    }

    /// Whether the file is still empty. Fails on one that this release must leave alone.
    fn is_new(&self, connection: &Connection) -> Result<bool> {
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        let (id, version) = (pragma("application_id")?, pragma("user_version")?);
        if version > self.format.version {
            return Err(Code::STORE_TOO_NEW.error(format!(
                "the store has format {version} and this release reads up to {}. It was left as it is; upgrade dsh-sourcebook.",
                self.format.version
            )));
        }
        if id == self.format.application_id {
            return Ok(false);
        }
        if id == 0 && !connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
            return Ok(true);
        }
        Err(Code::STORE_DAMAGED
            .error("this is not a Sourcebook store. It was left as it is; move it away or restore a backup."))
    }

    fn create(&self, connection: &mut Connection) -> Result<()> {
        connection.pragma_update(None, "page_size", self.format.page_size)?;
        connection.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
        // SQLite does not apply the busy timeout when two processes switch a new file to WAL at once.
        retry_while_busy(&Cancel::new(), || Ok(connection.pragma_update(None, "journal_mode", "WAL")?))?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if self.is_new(&transaction)? {
            for statements in self.format.schema {
                transaction.execute_batch(statements)?;
            }
            transaction.pragma_update(None, "application_id", self.format.application_id)?;
            transaction.pragma_update(None, "user_version", self.format.version)?;
        }
        Ok(transaction.commit()?)
    }
}

fn without_waiting<T>(connection: &Connection, work: impl FnOnce() -> Result<T>) -> Result<T> {
    connection.busy_timeout(Duration::ZERO)?;
    let result = work();
    connection.busy_timeout(BUSY_TIMEOUT)?;
    result
}

/// SQLite's own waiting backs off to 100 ms, and would miss the gaps between another process's batches.
fn retry_while_busy<T>(cancel: &Cancel, attempt: impl Fn() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if error.code == Code::STORE_BUSY && started.elapsed() < BUSY_TIMEOUT => {}
            outcome => return outcome,
        }
        if cancel.is_cancelled() {
            return Err(Error::aborted());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static FORMAT: Format = Format {
        application_id: 7,
        version: 1,
        page_size: 4096,
        schema: &["CREATE TABLE notes (n INTEGER)"],
        prepare: |_| Ok(()),
    };

    fn count(database: &Database) -> Result<i64> {
        database.read(|connection| Ok(connection.query_row("SELECT count(*) FROM notes", [], |row| row.get(0))?))
    }

    fn add(transaction: &Transaction) -> Result<usize> {
        Ok(transaction.execute("INSERT INTO notes VALUES (1)", [])?)
    }

    #[test]
    fn a_reader_neither_waits_for_a_write_nor_sees_it_early() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::new(folder.path().join("a/b.sqlite"), &FORMAT);
        let during = database.write(|transaction| add(transaction).and_then(|_| count(&database)));
        assert_eq!((during, count(&database)), (Ok(0), Ok(1)));
    }

    #[test]
    fn a_failed_write_is_undone() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::new(folder.path().join("b.sqlite"), &FORMAT);
        assert!(database.write(|transaction| add(transaction).and(Err::<(), _>(Error::aborted()))).is_err());
        assert_eq!(count(&database), Ok(0));
    }

    #[test]
    fn a_cancelled_write_stops_waiting_for_another_writer() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Database::new(folder.path().join("b.sqlite"), &FORMAT);
        let cancel = Cancel::new();
        cancel.cancel();
        assert_eq!(open().write(|_| open().write_unless(&cancel, add)), Err(Error::aborted()));
    }

    #[test]
    fn many_openers_create_one_file_together() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Database::new(folder.path().join("b.sqlite"), &FORMAT);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| open().write(add).unwrap());
            }
        });
        assert_eq!(count(&open()), Ok(8));
    }

    #[test]
    fn newer_foreign_and_damaged_files_are_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let made = |name, sql| Connection::open(path(name)).unwrap().execute_batch(sql).unwrap();
        made("newer", "PRAGMA application_id = 7; PRAGMA user_version = 2");
        made("foreign", "CREATE TABLE other (n)");
        std::fs::write(path("damaged"), [0x55; 8192]).unwrap();
        for (name, code) in
            [("newer", Code::STORE_TOO_NEW), ("foreign", Code::STORE_DAMAGED), ("damaged", Code::STORE_DAMAGED)]
        {
            let before = std::fs::read(path(name)).unwrap();
            assert_eq!(Database::new(path(name), &FORMAT).write(add).unwrap_err().code, code);
            assert_eq!(std::fs::read(path(name)).unwrap(), before);
        }
    }
}
