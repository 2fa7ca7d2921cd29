//! Bindings of `sourcebook_engine::extract`.

use napi::bindgen_prelude::Uint8Array;
use napi_derive::napi;
use sourcebook_engine::extract::{self, CappedAllocator, Document, ReadHints};

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

#[global_allocator]
static ALLOCATOR: CappedAllocator = CappedAllocator;

#[napi]
impl Store {
    /// Reads the text of a file of any supported format. `bytes` must not change until this settles.
    #[napi(catch_unwind)]
    pub fn extract(&self, bytes: Uint8Array, hints: Json<ReadHints>, call: &Call) -> Reply<Document> {
        self.blocking(call, move |engine, call| engine.reader.read(&bytes, &hints.0, &call.cancel))
    }
}

/// Makes this process a parser: blocks, answering its parent, until standard input closes.
#[napi(catch_unwind)]
pub fn serve_parser() -> napi::Result<()> {
    Ok(extract::serve()?)
}
