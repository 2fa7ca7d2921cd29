//! The three JSON tools: on bytes at hand, and on a URL.

use napi::bindgen_prelude::Uint8Array;
use napi_derive::napi;
use serde_json::Value;
use sourcebook_engine::Cancel;
use sourcebook_engine::feeds::{self, FeedAnswer, FeedRequest, FeedSource, FeedTool, FetchedFeed};

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

fn query(tool: FeedTool, bytes: Uint8Array, request: Json<Value>) -> Reply<FeedAnswer> {
    Reply::blocking(move || feeds::query(tool, &bytes, FeedRequest::from_value(tool, request.0)?, &Cancel::new()))
}

/// The rows with the latest day up to a cutoff. `bytes` are not copied: leave them alone until this settles.
#[napi(catch_unwind, ts_args_type = "bytes: Uint8Array, request: FeedRequest")]
pub fn select_json_by_date(bytes: Uint8Array, request: Json<Value>) -> Reply<FeedAnswer> {
    query(FeedTool::Date, bytes, request)
}

/// The rows with the largest or smallest number. `bytes` are not copied: leave them alone until this settles.
#[napi(catch_unwind, ts_args_type = "bytes: Uint8Array, request: FeedRequest")]
pub fn select_json_extrema(bytes: Uint8Array, request: Json<Value>) -> Reply<FeedAnswer> {
    query(FeedTool::Extrema, bytes, request)
}

/// Every matching row. `bytes` are not copied: leave them alone until this settles.
#[napi(catch_unwind, ts_args_type = "bytes: Uint8Array, request: FeedRequest")]
pub fn project_json(bytes: Uint8Array, request: Json<Value>) -> Reply<FeedAnswer> {
    query(FeedTool::Projection, bytes, request)
}

#[napi]
impl Store {
    /// Fetches a feed and answers from it.
    #[napi(catch_unwind)]
    pub fn query_feed(
        &self,
        tool: Json<FeedTool>,
        source: Json<FeedSource>,
        request: Json<FeedRequest>,
        call: &Call,
    ) -> Reply<FetchedFeed> {
        self.future(call, async move |engine, call| feeds::query_url(&engine, tool.0, source.0, request.0, &call).await)
    }
}
