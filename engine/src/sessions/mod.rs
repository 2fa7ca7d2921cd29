//! The host's session logs.

use std::sync::Arc;

use crate::citations::Receipts;
use crate::store::Home;
use crate::wire::{apply, wire};

/// Settings.
#[apply(wire)]
#[derive(Default)]
pub struct SessionSettings {
    /// Whether this part is on.
    pub enabled: bool,
}

/// The host's session logs.
pub struct Sessions {}

impl Sessions {
    /// Opens nothing until first use.
    pub fn new(_home: &Home, _receipts: Arc<Receipts>, _settings: SessionSettings) -> Self {
        Self {}
    }

    /// Ends background work and releases files.
    pub fn close(&self) {}
}
