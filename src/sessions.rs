//! Past sessions.

use std::path::Path;

use napi_derive::napi;
use sourcebook_engine::Cancel;
use sourcebook_engine::sessions::{
    self, RepairReport, SessionList, SessionListRequest, SessionLog, SessionSearchRequest, SessionSearchResult,
    TranscriptPage, TranscriptRequest,
};

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

/// Decodes one of the host's session logs, of any format, compressed or not.
#[napi(catch_unwind)]
pub fn read_session_log(path: String) -> Reply<SessionLog> {
    Reply::blocking(move || sessions::read_session_log(Path::new(&path), &Cancel::new()))
}

#[napi]
impl Store {
    /// Lists the past sessions that the caller may read.
    #[napi(catch_unwind)]
    pub fn list_sessions(&self, request: Json<SessionListRequest>, call: &Call) -> Reply<SessionList> {
        self.blocking(call, move |engine, call| engine.sessions.list(&request.0, call))
    }

    /// Gives one page of a past session's transcript.
    #[napi(catch_unwind)]
    pub fn read_transcript(&self, request: Json<TranscriptRequest>, call: &Call) -> Reply<TranscriptPage> {
        self.blocking(call, move |engine, call| engine.sessions.transcript(&request.0, call))
    }

    /// Finds the best passages in past sessions.
    #[napi(catch_unwind)]
    pub fn search_sessions(&self, request: Json<SessionSearchRequest>, call: &Call) -> Reply<SessionSearchResult> {
        self.blocking(call, move |engine, call| engine.sessions.search(&request.0, call))
    }

    /// Finds the logs that dsh-file-fix poisoned and, with `write`, rewrites them.
    #[napi(catch_unwind)]
    pub fn repair_sessions(&self, write: bool, call: &Call) -> Reply<RepairReport> {
        self.blocking(call, move |engine, call| engine.sessions.repair(write, call))
    }

    /// Makes it known, until `close`, that this process is a host: a repair or a restore then refuses to run.
    #[napi(catch_unwind)]
    pub fn mark_host(&self, call: &Call) -> Reply<()> {
        self.blocking(call, |engine, _| engine.sessions.mark_host())
    }
}
