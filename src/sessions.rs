//! Past sessions.

use std::path::Path;

use napi_derive::napi;
use sourcebook_engine::Cancel;
use sourcebook_engine::sessions::{self, SessionLog};

use crate::reply::Reply;

/// Decodes one of the host's session logs, of any format, compressed or not.
#[napi(catch_unwind)]
pub fn read_session_log(path: String) -> Reply<SessionLog> {
    Reply::blocking(move || sessions::read_session_log(Path::new(&path), &Cancel::new()))
}
