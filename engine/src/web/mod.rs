//! Search providers and the page fetcher.

use std::sync::Arc;

use crate::citations::Receipts;
use crate::extract::Reader;
use crate::wire::{apply, wire};

/// Settings.
#[apply(wire)]
#[derive(Default)]
pub struct WebSettings {
    /// Whether this part is on.
    pub enabled: bool,
}

/// Search providers and the page fetcher.
pub struct Web {}

impl Web {
    /// Opens nothing until first use.
    pub fn new(_reader: Arc<Reader>, _receipts: Arc<Receipts>, _settings: WebSettings) -> Self {
        Self {}
    }

    /// Ends background work and releases files.
    pub fn close(&self) {}
}
