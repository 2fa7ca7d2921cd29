//! Bindings of `sourcebook_engine::graph`.

use std::sync::Arc;

use napi_derive::napi;
use sourcebook_engine::graph::Galaxy;

use crate::reply::Reply;
use crate::store::{Call, Store};

#[napi]
impl Store {
    /// The map of the knowledge base: keywords, links, clusters and a settled layout.
    #[napi(catch_unwind, ts_return_type = "Promise<Galaxy>")]
    pub fn galaxy(&self, call: &Call) -> Reply<Arc<Galaxy>> {
        self.blocking(call, |engine, call| engine.graph.galaxy(call))
    }
}
