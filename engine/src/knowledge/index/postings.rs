//! Reads a term's row ids through FTS5's own interface, which takes a third of the time of a row of SQL for each.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use rusqlite::{Connection, OptionalExtension, ffi};

use crate::{Code, Result};

/// Adds the FTS5 auxiliary function `row_ids`: a blob of the ids of all rows that have the query's first phrase.
pub(in crate::knowledge) fn register(connection: &Connection) -> Result<()> {
    let mut api: *mut ffi::fts5_api = null_mut();
    let mut statement = null_mut();
    // SAFETY: this is the sequence that the FTS5 documentation gives for finding its API. The handle is used while
    // `connection` is borrowed, `api` outlives the statement that writes to it, and SQLite accepts a null statement.
    let status = unsafe {
        ffi::sqlite3_prepare_v2(connection.handle(), c"SELECT fts5(?1)".as_ptr(), -1, &mut statement, null_mut());
        ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
        ffi::sqlite3_step(statement);
        ffi::sqlite3_finalize(statement);
        let create = api.as_ref().and_then(|api| api.xCreateFunction);
        create.map(|create| create(api, c"row_ids".as_ptr(), null_mut(), Some(row_ids), None))
    };
    match status {
        Some(ffi::SQLITE_OK) => Ok(()),
        _ => Err(Code::INTERNAL.error("SQLite's FTS5 is not available.")),
    }
}

/// Calls `visit` with the id of each row that has `term`, in rising order.
pub(super) fn for_each_row(connection: &Connection, term: &str, mut visit: impl FnMut(i64)) -> Result<()> {
    let mut select = connection.prepare_cached("SELECT row_ids(terms) FROM terms WHERE terms MATCH ?1 LIMIT 1")?;
    let read = |row: &rusqlite::Row| {
        row.get_ref(0)?.as_blob()?.as_chunks().0.iter().for_each(|&id| visit(i64::from_ne_bytes(id)));
        Ok(())
    };
    select.query_row([format!("\"{term}\"")], read).optional()?;
    Ok(())
}

unsafe extern "C" fn row_ids(
    api: *const ffi::Fts5ExtensionApi,
    query: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    _: c_int,
    _: *mut *mut ffi::sqlite3_value,
) {
    let mut ids: Vec<i64> = Vec::new();
    // SAFETY: FTS5 passes valid pointers. `ids` outlives the query that fills it, and SQLite copies the blob.
    unsafe {
        match (*api)
            .xQueryPhrase
            .map_or(ffi::SQLITE_MISUSE, |each| each(query, 0, (&raw mut ids).cast(), Some(push_id)))
        {
            ffi::SQLITE_OK => {
                let bytes = size_of_val(&ids[..]) as u64;
                ffi::sqlite3_result_blob64(result, ids.as_ptr().cast(), bytes, ffi::SQLITE_TRANSIENT());
            }
            status => ffi::sqlite3_result_error_code(result, status),
        }
    }
}

unsafe extern "C" fn push_id(api: *const ffi::Fts5ExtensionApi, row: *mut ffi::Fts5Context, ids: *mut c_void) -> c_int {
    // SAFETY: FTS5 passes valid pointers, and `ids` is the vector that `row_ids` gave it.
    unsafe { (*ids.cast::<Vec<i64>>()).extend((*api).xRowid.map(|row_id| row_id(row))) };
    ffi::SQLITE_OK
}
