//! The knowledge base.

use std::sync::Arc;

use crate::citations::Receipts;
use crate::extract::Reader;
use crate::store::Home;
use crate::wire::{apply, wire};

/// Settings.
#[apply(wire)]
#[derive(Default)]
pub struct KnowledgeSettings {
    /// Whether this part is on.
    pub enabled: bool,
}

/// The knowledge base.
pub struct Knowledge {}

impl Knowledge {
    /// Opens nothing until first use.
    pub fn new(_home: &Home, _reader: Arc<Reader>, _receipts: Arc<Receipts>, _settings: KnowledgeSettings) -> Self {
        Self {}
    }

    /// Ends background work and releases files.
    pub fn close(&self) {}
}
