//! Past sessions.

use std::path::Path;

use napi::bindgen_prelude::*;
use napi_derive::napi;
use sourcebook_engine::Cancel;
use sourcebook_engine::sessions::{
    self, RepairReport, SessionList, SessionListRequest, SessionMessage, SessionSearchRequest, SessionSearchResult,
    TranscriptPage, TranscriptRequest,
};

use crate::json::{Encoded, Json, thrown};
use crate::reply::{Reply, panicked};
use crate::store::{Call, Store};

/// Decodes one of the host's session logs, of any format, compressed or not.
#[napi(catch_unwind, ts_return_type = "Promise<SessionLog>")]
pub fn read_session_log(env: &Env, path: String) -> Result<PromiseRaw<'_, Object<'_>>> {
    // A log is mostly text. That crosses beside the JSON, converted off the event loop to JavaScript's own forms.
    let work = move || {
        let mut texts = Vec::new();
        let take_text = |message: &mut SessionMessage| texts.push(Text::from(std::mem::take(&mut message.text)));
        let log = sessions::read_session_log(Path::new(&path), &Cancel::new(), take_text)?;
        Ok((Encoded::new(&log)?, texts))
    };
    env.spawn_future_with_callback(async { Ok(tokio::task::spawn_blocking(work).await) }, |env, outcome| {
        let (log, texts) = outcome.map_err(panicked).flatten().map_err(|error| thrown(env, error))?;
        let log = Object::from_unknown(log.into_unknown(env)?)?;
        let (messages, key) = (log.get_named_property::<Object>("messages")?, env.create_string("text")?);
        for (index, text) in (0..).zip(texts) {
            let text = match text {
                Text::Ascii(bytes) => env.create_string_latin1(bytes),
                Text::Utf16(units) => env.create_string_utf16(units),
            };
            messages.get_element::<Object>(index)?.set_property(key, text?)?;
        }
        Ok(log)
    })
}

/// One message's text.
enum Text {
    Ascii(String),
    Utf16(Vec<u16>),
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        if text.is_ascii() {
            return Self::Ascii(text);
        }
        let mut units = vec![0; text.len()];
        let length = encoding_rs::mem::convert_str_to_utf16(&text, &mut units);
        units.truncate(length);
        units.shrink_to_fit();
        Self::Utf16(units)
    }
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
