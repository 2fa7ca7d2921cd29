//! Backup and restore, export and import, and checks of the store's health. Paths are absolute.

use std::path::Path;

use napi_derive::napi;
use sourcebook_engine::upkeep::{self, CopyReport, ExportReport, HealthCheck, ImportReport};

use crate::reply::Reply;
use crate::store::{Call, Store};

#[napi]
impl Store {
    /// Copies the store, attachments included, into a folder. Others may go on using it meanwhile.
    #[napi(catch_unwind)]
    pub fn back_up(&self, folder: String, call: &Call) -> Reply<CopyReport> {
        self.blocking(call, move |engine, call| upkeep::back_up(engine, folder.as_ref(), call))
    }

    /// Makes a copy of a backup the store. With `replace`, one that is there already is moved aside.
    #[napi(catch_unwind)]
    pub fn restore_backup(&self, folder: String, replace: bool, call: &Call) -> Reply<CopyReport> {
        self.blocking(call, move |engine, call| upkeep::restore(engine, folder.as_ref(), replace, call))
    }

    /// Writes every experience and clip as JSON Lines, to a file or into the report.
    #[napi(catch_unwind)]
    pub fn export_items(&self, file: Option<String>, call: &Call) -> Reply<ExportReport> {
        self.blocking(call, move |engine, call| upkeep::export(engine, file.as_deref().map(Path::new), call))
    }

    /// Adds the items of an export, or the experiences of dsh-knowledge's database.
    #[napi(catch_unwind)]
    pub fn import_items(&self, file: String, call: &Call) -> Reply<ImportReport> {
        self.blocking(call, move |engine, call| upkeep::import(engine, file.as_ref(), call))
    }

    /// Checks the store and the session logs, and changes nothing.
    #[napi(catch_unwind)]
    pub fn check_health(&self, call: &Call) -> Reply<Vec<HealthCheck>> {
        self.blocking(call, upkeep::check_health)
    }

    /// Makes the search index afresh from the stored texts. Gives the sources of those that could not be read.
    #[napi(catch_unwind)]
    pub fn rebuild_index(&self, call: &Call) -> Reply<Vec<String>> {
        self.blocking(call, |engine, call| engine.knowledge.rebuild_index(call))
    }
}
