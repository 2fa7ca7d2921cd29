//! Adds documents to the index and takes them out.

use rusqlite::{Connection, OptionalExtension};

use super::rows::{CLASSES, Rows, Searchable, SeenWords};
use crate::Result;
use crate::knowledge::KbKind;
use crate::store::now_ms;

/// Chunks analysed at a time, which bounds the memory that a very large document takes.
const CHUNKS_AT_ONCE: usize = 1024;

/// The index's part of one transaction: removals, then additions, then `finish`.
pub(in crate::knowledge) struct Writer<'a> {
    connection: &'a Connection,
    next_chunk: i64,
    seen: SeenWords,
    new_words: Vec<String>,
    placed: Vec<(i64, i64, KbKind, Vec<u8>)>,
}

impl<'a> Writer<'a> {
    pub fn new(connection: &'a Connection) -> Result<Self> {
        let next_chunk = connection.query_row("SELECT next_chunk FROM state", [], |row| row.get(0))?;
        Ok(Self { connection, next_chunk, seen: SeenWords::default(), new_words: Vec::new(), placed: Vec::new() })
    }

    /// The index keeps no list of a chunk's terms, so they are made again from the text that they came from.
    pub fn remove<'d>(&mut self, documents: impl Iterator<Item = (i64, Searchable<'d>)>) -> Result<()> {
        let mut unplace =
            self.connection.prepare_cached("DELETE FROM placements WHERE document = ?1 RETURNING first_chunk")?;
        let mut leaving: Vec<(i64, Searchable)> = Vec::new();
        for (id, searchable) in documents {
            let first_chunk = unplace.query_row([id], |row| row.get(0)).optional()?;
            leaving.extend(first_chunk.map(|first_chunk| (first_chunk, searchable)));
        }
        leaving.sort_by_key(|(first_chunk, _)| *first_chunk);
        let seen = SeenWords::default();
        for (first_chunk, searchable) in leaving {
            for (chunks, from) in searchable.chunks.chunks(CHUNKS_AT_ONCE).zip((first_chunk..).step_by(CHUNKS_AT_ONCE))
            {
                let sql = "INSERT INTO terms (terms, rowid, body) VALUES ('delete', ?1, ?2)";
                self.run(sql, from, &searchable.rows_of(chunks, &seen))?;
            }
        }
        Ok(())
    }

    /// `rows` are the document's, if they were made ahead.
    pub fn add(&mut self, id: i64, kind: KbKind, searchable: &Searchable, rows: Option<Rows>) -> Result<()> {
        let first_chunk = self.next_chunk;
        let mut lengths = Vec::new();
        match rows {
            Some(rows) => self.append(rows, &mut lengths)?,
            None => {
                for chunks in searchable.chunks.chunks(CHUNKS_AT_ONCE) {
                    self.append(searchable.rows_of(chunks, &self.seen), &mut lengths)?;
                }
            }
        }
        if !lengths.is_empty() {
            self.placed.push((first_chunk, id, kind, lengths));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let mut place = self.connection.prepare_cached("INSERT INTO placements VALUES (?1, ?2, ?3, ?4)")?;
        for placement in self.placed {
            place.execute(placement)?;
        }
        self.new_words.sort_unstable();
        let mut learn = self.connection.prepare_cached("INSERT OR IGNORE INTO words VALUES (?1)")?;
        for word in self.new_words {
            learn.execute([word])?;
        }
        // Taking the time keeps a restored backup from reaching a revision that a running process has cached.
        let sql = "UPDATE state SET next_chunk = ?1, revision = max(revision + 1, ?2)";
        self.connection.execute(sql, [self.next_chunk, now_ms()])?;
        Ok(())
    }

    fn append(&mut self, mut rows: Rows, lengths: &mut Vec<u8>) -> Result<()> {
        self.run("INSERT INTO terms (rowid, body) VALUES (?1, ?2)", self.next_chunk, &rows)?;
        self.next_chunk += rows.lengths.len() as i64;
        lengths.extend(rows.lengths.iter().flat_map(|length| length.to_le_bytes()));
        self.new_words.append(&mut rows.new_words);
        Ok(())
    }

    fn run(&self, sql: &str, first_chunk: i64, rows: &Rows) -> Result<()> {
        let mut statement = self.connection.prepare_cached(sql)?;
        for (offset, terms) in rows.iter() {
            statement.execute((first_chunk * CLASSES + offset, terms))?;
        }
        Ok(())
    }
}

/// Does a second or so of the work of merging the index into one segment, and says whether any is left.
pub(in crate::knowledge) fn merge_step(connection: &Connection, is_first: bool) -> Result<bool> {
    const PAGES: i64 = 4_000;
    let before = connection.total_changes();
    // A negative count starts a merge of all segments, and a positive one goes on with it.
    connection
        .execute("INSERT INTO terms (terms, rank) VALUES ('merge', ?1)", [if is_first { -PAGES } else { PAGES }])?;
    Ok(connection.total_changes() - before >= 2)
}
