//! Checks, rebuilds and compacts the index.

use super::record::Record;
use super::{Knowledge, index};
use crate::text::sha256_hex;
use crate::{Call, Cancel, Code, Result};

impl Knowledge {
    /// What is wrong with the texts and the index, each as a sentence. SQLite's own integrity check covers the rest.
    pub fn check_index(&self, call: &Call) -> Result<Vec<String>> {
        self.database.read(|connection| {
            let mut problems = Vec::new();
            for record in Record::select(connection, "1", [])? {
                call.check()?;
                match record.document(connection) {
                    Ok(document) if sha256_hex(&document.text) == hex::encode(record.sha256) => {}
                    Err(error) if error.code != Code::STORE_DAMAGED => return Err(error),
                    _ => problems.push(format!("The stored text of {} is damaged.", record.source)),
                }
            }
            let misplaced = "SELECT source FROM documents LEFT JOIN placements ON document = id
                             WHERE iif(removed_at IS NULL, chunk_count, 0) * 2 != coalesce(length(lengths), 0)";
            let is_empty = "SELECT EXISTS (SELECT 1 FROM placements WHERE lengths != zeroblob(length(lengths)))
                               AND NOT EXISTS (SELECT 1 FROM term_list)";
            if index::is_up_to_date(connection)? {
                for source in connection.prepare(misplaced)?.query_map([], |row| row.get::<_, String>(0))? {
                    problems.push(format!("The index does not match {}.", source?));
                }
                if connection.query_row(is_empty, [], |row| row.get(0))? {
                    problems.push("The index has no terms.".into());
                }
            }
            Ok(problems)
        })
    }

    /// Makes the index afresh from the stored texts, and gives the sources of those that could not be read.
    pub fn rebuild_index(&self, call: &Call) -> Result<Vec<String>> {
        let unreadable = self.database.write_unless(&call.cancel, |connection| {
            // A later release's index is not ours to replace.
            index::is_up_to_date(connection)?;
            index::rebuild(connection, &call.cancel)
        })?;
        self.compact(&call.cancel)?;
        Ok(unreadable)
    }

    /// After `changed` chunks came or went: compacts if that is a good part of the index, so that the cost stays linear.
    pub(super) fn settle(&self, changed: u64, cancel: &Cancel) -> Result<()> {
        /// Fewer chunks are left to the merging that FTS5 does as it goes.
        const FEW: u64 = 200;
        if changed < FEW {
            return Ok(());
        }
        let count = "SELECT coalesce(sum(length(lengths)), 0) / 2 FROM placements";
        let total: i64 = self.database.read(|connection| Ok(connection.query_row(count, [], |row| row.get(0))?))?;
        if changed * 5 >= total as u64 { self.compact(cancel) } else { self.database.shrink() }
    }

    /// Merges the index into one segment, in steps between which others can write, and gives back the space.
    fn compact(&self, cancel: &Cancel) -> Result<()> {
        let mut is_first = true;
        while !cancel.is_cancelled()
            && self.database.write_unless(cancel, |connection| index::merge_step(connection, is_first))?
        {
            is_first = false;
        }
        self.database.shrink()
    }
}
