//! Keywords of, and links between, the knowledge base's documents.

use std::sync::Arc;

use crate::knowledge::Knowledge;

/// Builds the map of a knowledge base.
pub struct Graph {}

impl Graph {
    /// Computes nothing until asked.
    pub fn new(_knowledge: Arc<Knowledge>) -> Self {
        Self {}
    }
}
