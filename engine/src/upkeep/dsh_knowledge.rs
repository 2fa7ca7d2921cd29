//! Reads the experiences in dsh-knowledge's `kb.sqlite`. Its schema is not published, so columns are found by name.

use std::fs::File;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use tempfile::TempDir;

use super::exchange::{Item, Lesson, Placed, Version};
use crate::extract::{DAMAGED, UNSUPPORTED_FORMAT};
use crate::store::Home;
use crate::{Error, Result};

const COLUMNS: [&str; 5] = ["title", "problem", "solution", "tags", "source"];
/// Columns that may hold a row's date, the likeliest first.
const DATE_COLUMNS: [&str; 4] = ["updated_at", "updatedAt", "created_at", "createdAt"];
/// As seconds this is in the year 5138, and as milliseconds in 1973.
const FIRST_MILLISECONDS: f64 = 1e11;

/// Reads a copy, because SQLite leaves files beside a database even when it only reads.
pub(super) fn experiences(path: &Path, home: &Home) -> Result<Vec<Placed>> {
    let root = home.root();
    Home::create_private(&root)?;
    let scratch = TempDir::with_prefix_in(".import-", &root).map_err(Error::writing(&root))?;
    for ending in ["", "-wal", "-journal"] {
        let mut source = path.as_os_str().to_owned();
        source.push(ending);
        let target = scratch.path().join(format!("kb{ending}"));
        match File::open(&source) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            opened => {
                let mut input = opened.map_err(Error::reading(source.as_ref()))?;
                let copied = File::create(&target).and_then(|mut output| io::copy(&mut input, &mut output));
                copied.map_err(Error::writing(&target))?;
            }
        }
    }

    let damaged = |error| DAMAGED.error(format!("{} cannot be read as a database: {error}.", path.display()));
    let connection = Connection::open(scratch.path().join("kb")).map_err(damaged)?;
    let columns = column_names(&connection).map_err(damaged)?;
    let has = |name: &&str| columns.iter().any(|column| column.eq_ignore_ascii_case(name));
    let missing: Vec<_> = COLUMNS.into_iter().filter(|name| !has(name)).collect();
    if !missing.is_empty() {
        let found = match columns.is_empty() {
            true => "it has no `experiences` table".into(),
            false => format!("its `experiences` table lacks {} and has {}", missing.join(", "), columns.join(", ")),
        };
        return Err(UNSUPPORTED_FORMAT.error(format!(
            "{} is not a dsh-knowledge database that this release knows: {found}. Nothing was imported.",
            path.display()
        )));
    }
    let dates: Vec<_> = DATE_COLUMNS.into_iter().filter(has).collect();
    let read = || connection.prepare("SELECT * FROM experiences")?.query_map([], |row| lesson(row, &dates))?.collect();
    let lessons: Vec<Lesson> = rusqlite::Result::map_err(read(), damaged)?;
    Ok((1..).zip(lessons).map(|(number, lesson)| (format!("row {number}"), Ok(Item::Experience(lesson)))).collect())
}

fn column_names(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    connection.prepare("SELECT name FROM pragma_table_info('experiences')")?.query_map([], |row| row.get(0))?.collect()
}

fn lesson(row: &Row, date_columns: &[&str]) -> rusqlite::Result<Lesson> {
    let text = |column: &str| -> rusqlite::Result<String> {
        Ok(match row.get_ref(column)? {
            ValueRef::Null => String::new(),
            ValueRef::Integer(number) => number.to_string(),
            ValueRef::Real(number) => number.to_string(),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        })
    };
    let current = Version {
        problem: text("problem")?,
        solution: text("solution")?,
        tags: tags(&text("tags")?),
        source: Some(text("source")?).filter(|source| !source.is_empty()),
        saved_at: date_columns.iter().find_map(|column| time(&text(column).ok()?)),
    };
    Ok(Lesson { title: text("title")?, current, earlier: Vec::new() })
}

/// A JSON array, or a list with commas.
fn tags(text: &str) -> Vec<String> {
    let listed = serde_json::from_str::<Option<_>>(text).map(Option::unwrap_or_default);
    listed.unwrap_or_else(|_| text.split([',', '，', '、', ';', '；']).map(String::from).collect())
}

/// Epoch milliseconds, from those, from epoch seconds, or from ISO 8601, in which SQLite leaves out the zone of UTC.
fn time(text: &str) -> Option<i64> {
    let time = match text.parse::<f64>() {
        Ok(count) => Timestamp::from_millisecond((count * if count < FIRST_MILLISECONDS { 1e3 } else { 1.0 }) as i64),
        Err(_) => text.parse().or_else(|_| format!("{text}Z").parse()),
    };
    time.ok().map(|time| time.as_millisecond())
}
