//! The inverted index. FTS5 stores and merges the lists of chunks; the terms are ours, and so is the ranking.

mod guess;
mod postings;
mod rows;
mod snapshot;
mod writer;

use rusqlite::Connection;

pub(super) use postings::register;
pub(super) use rows::{Rows, Searchable, SeenWords};
pub(super) use snapshot::{Snapshot, Snapshots};
pub(super) use writer::{Writer, merge_step};

use super::body;
use super::record::Record;
use crate::{Cancel, Code, Error, Result};

/// Rises with any change to the terms of a text or to the index's tables.
const REVISION: i64 = 1;
/// An older index is rebuilt. The compiler's Unicode tables count too, since they say what is a letter.
const VERSION: i64 = REVISION * 100 + char::UNICODE_VERSION.0 as i64;

/// Whether the index was made by this release's analyser. Fails if by a later one's.
pub(super) fn is_up_to_date(connection: &Connection) -> Result<bool> {
    let version: i64 = connection.prepare_cached("SELECT analyser FROM state")?.query_row([], |row| row.get(0))?;
    if version > VERSION {
        return Err(Code::STORE_TOO_NEW.error(
            "the knowledge base was indexed by a later release. It was left as it is; upgrade dsh-sourcebook.",
        ));
    }
    Ok(version == VERSION)
}

pub(super) fn bring_up_to_date(connection: &Connection, cancel: &Cancel) -> Result<()> {
    if is_up_to_date(connection)? { Ok(()) } else { rebuild(connection, cancel).map(drop) }
}

/// Makes the index afresh from the stored texts, and gives the sources of those that could not be read.
pub(super) fn rebuild(connection: &Connection, cancel: &Cancel) -> Result<Vec<String>> {
    connection.execute_batch(include_str!("schema.sql"))?;
    connection.execute("UPDATE state SET analyser = ?1, next_chunk = 1", [VERSION])?;
    let mut writer = Writer::new(connection)?;
    let mut unreadable = Vec::new();
    for record in Record::select(connection, "removed_at IS NULL ORDER BY updated_at, id", [])? {
        if cancel.is_cancelled() {
            return Err(Error::aborted());
        }
        match record.document(connection) {
            Err(error) if error.code == Code::STORE_DAMAGED => unreadable.push(record.source),
            document => {
                let (document, chunks) = (document?, body::chunks(connection, record.id)?);
                let searchable = Searchable::new(&record.source, &record.title, &document, &chunks);
                writer.add(record.id, record.kind, &searchable, None)?;
            }
        }
    }
    writer.finish()?;
    Ok(unreadable)
}

/// The number that changes whenever a document does.
pub(super) fn revision(connection: &Connection) -> Result<i64> {
    Ok(connection.prepare_cached("SELECT revision FROM state")?.query_row([], |row| row.get(0))?)
}
