//! Uploaded files.

use std::sync::Arc;

use crate::citations::Receipts;
use crate::extract::Reader;
use crate::knowledge::Knowledge;
use crate::store::{Activity, Home};
use crate::wire::{apply, wire};

/// Settings.
#[apply(wire)]
#[derive(Default)]
pub struct AttachmentSettings {
    /// Whether this part is on.
    pub enabled: bool,
}

/// Uploaded files.
pub struct Attachments {}

impl Attachments {
    /// Opens nothing until first use.
    pub fn new(
        _home: &Home,
        _activity: Arc<Activity>,
        _reader: Arc<Reader>,
        _receipts: Arc<Receipts>,
        _knowledge: Arc<Knowledge>,
        _settings: AttachmentSettings,
    ) -> Self {
        Self {}
    }

    /// Ends background work and releases files.
    pub fn close(&self) {}
}
