//! `activity.sqlite`: attachment records, receipts, and which session descends from which.
//!
//! It is apart from the knowledge base so that searches and uploads never write to the index.

use std::ops::Deref;

use rusqlite::{OptionalExtension, params};

use super::{Database, Format, Home, now_ms};
use crate::{Caller, Result};

const LINEAGE: &str =
    "CREATE TABLE lineage (session TEXT PRIMARY KEY, parent TEXT NOT NULL, created_at INTEGER NOT NULL) WITHOUT ROWID;";

static FORMAT: Format = Format {
    application_id: i32::from_be_bytes(*b"SBac"),
    version: 1,
    page_size: 4096,
    schema: &[LINEAGE, include_str!("../attachments/schema.sql"), include_str!("../citations/schema.sql")],
    prepare: |_| Ok(()),
};

/// A session whose files and receipts a caller inherits, or the caller's own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ancestor {
    /// The session's id.
    pub session: String,
    /// When the caller's line branched off it, in epoch milliseconds; `None` for the caller itself.
    pub until: Option<i64>,
}

/// The activity database.
pub struct Activity(Database);

impl Deref for Activity {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.0
    }
}

impl Activity {
    /// Names the file; it is opened on first use.
    pub fn new(home: &Home) -> Self {
        Self(Database::new(home.activity_file(), &FORMAT))
    }

    /// Remembers the caller's parent, so that the caller's own forks can reach further back.
    pub fn note_parent(&self, caller: &Caller) -> Result<()> {
        let (Some(session), Some(parent)) = (&caller.session, &caller.parent) else { return Ok(()) };
        if self.parent_of(session)?.is_none() {
            let row = params![session, parent, caller.created_at.unwrap_or_else(now_ms)];
            self.write(|transaction| {
                Ok(transaction.execute("INSERT OR IGNORE INTO lineage VALUES (?1, ?2, ?3)", row)?)
            })?;
        }
        Ok(())
    }

    /// The caller's session, then its parent, and so on. Empty when the caller has no session.
    pub fn lineage(&self, caller: &Caller) -> Result<Vec<Ancestor>> {
        self.note_parent(caller)?;
        let mut line: Vec<Ancestor> = Vec::new();
        let mut next = caller.session.clone().map(|session| Ancestor { session, until: None });
        while let Some(ancestor) = next.filter(|next| line.iter().all(|seen| seen.session != next.session)) {
            next = self.parent_of(&ancestor.session)?;
            line.push(ancestor);
        }
        Ok(line)
    }

    fn parent_of(&self, session: &str) -> Result<Option<Ancestor>> {
        self.read(|connection| {
            let mut statement =
                connection.prepare_cached("SELECT parent, created_at FROM lineage WHERE session = ?1")?;
            Ok(statement
                .query_row([session], |row| Ok(Ancestor { session: row.get(0)?, until: row.get(1)? }))
                .optional()?)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fork(session: &str, parent: &str, created_at: i64) -> Caller {
        Caller {
            session: Some(session.into()),
            parent: Some(parent.into()),
            created_at: Some(created_at),
            workspace: None,
        }
    }

    #[test]
    fn a_lineage_reaches_every_ancestor_and_survives_a_loop() {
        let folder = tempfile::tempdir().unwrap();
        let activity = Activity::new(&Home::new(folder.path()));
        activity.note_parent(&fork("a", "c", 5)).unwrap();
        activity.note_parent(&fork("b", "a", 10)).unwrap();
        let line = activity.lineage(&fork("c", "b", 20)).unwrap();
        let line: Vec<_> = line.iter().map(|ancestor| (ancestor.session.as_str(), ancestor.until)).collect();
        assert_eq!(line, [("c", None), ("b", Some(20)), ("a", Some(10))]);
    }
}
