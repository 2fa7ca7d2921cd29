//! The knowledge base.

use std::sync::Arc;

use napi_derive::napi;
use sourcebook_engine::knowledge::*;

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

/// Lets JavaScript ask how far an import is, while it runs.
#[napi]
#[derive(Default)]
pub struct ImportProgress(Arc<Progress>);

#[napi]
impl ImportProgress {
    /// One for each import.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// As it stands.
    #[napi(catch_unwind)]
    pub fn get(&self) -> Json<KbProgress> {
        Json(self.0.get())
    }
}

#[napi]
impl Store {
    /// Imports a file or folder of the workspace.
    #[napi(catch_unwind)]
    pub fn kb_add(&self, request: Json<KbAddRequest>, progress: &ImportProgress, call: &Call) -> Reply<KbAddResult> {
        let progress = progress.0.clone();
        self.blocking(call, move |engine, call| engine.knowledge.add(&request.0, &progress, call))
    }

    /// Finds the best passages.
    #[napi(catch_unwind)]
    pub fn kb_search(&self, request: Json<KbSearchRequest>, call: &Call) -> Reply<KbSearchResult> {
        self.blocking(call, move |engine, call| engine.knowledge.search(&request.0, call))
    }

    /// Reads lines or a page of one document.
    #[napi(catch_unwind)]
    pub fn kb_read(&self, request: Json<KbReadRequest>, call: &Call) -> Reply<KbReadResult> {
        self.blocking(call, move |engine, call| engine.knowledge.read(&request.0, call))
    }

    /// Lists documents, newest first.
    #[napi(catch_unwind)]
    pub fn kb_list(&self, request: Json<KbListRequest>, call: &Call) -> Reply<KbListResult> {
        self.blocking(call, move |engine, call| engine.knowledge.list(&request.0, call))
    }

    /// Totals of the whole store.
    #[napi(catch_unwind)]
    pub fn kb_stats(&self, call: &Call) -> Reply<KbStats> {
        self.blocking(call, |engine, _| engine.knowledge.stats())
    }

    /// Removes or restores a document, or the files below a folder.
    #[napi(catch_unwind)]
    pub fn kb_remove(&self, request: Json<KbRemoveRequest>, call: &Call) -> Reply<KbRemoveResult> {
        self.blocking(call, move |engine, call| engine.knowledge.remove(&request.0, call))
    }

    /// Records an experience.
    #[napi(catch_unwind)]
    pub fn kb_remember(&self, request: Json<KbRememberRequest>, call: &Call) -> Reply<KbFileReport> {
        self.blocking(call, move |engine, call| engine.knowledge.remember(request.0, call))
    }

    /// Lists experiences, newest first.
    #[napi(catch_unwind)]
    pub fn kb_experiences(&self, request: Json<KbExperiencesRequest>, call: &Call) -> Reply<KbExperiencesResult> {
        self.blocking(call, move |engine, call| engine.knowledge.experiences(&request.0, call))
    }

    /// From now until `close`, keeps imported folders in step with the disk.
    #[napi(catch_unwind)]
    pub fn kb_follow(&self) {
        self.engine.knowledge.follow();
    }
}
