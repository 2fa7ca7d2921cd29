//! Exact answers from JSON feeds.
