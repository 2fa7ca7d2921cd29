//! Node-API bindings: they convert types, move work off the event loop and catch panics.

// First, because napi-derive must see a class before the other modules add methods to it.
pub mod store;

pub mod attachments;
pub mod citations;
pub mod extract;
pub mod feeds;
pub mod graph;
pub mod knowledge;
pub mod research;
pub mod sessions;
pub mod upkeep;
pub mod web;

pub mod json;
pub mod reply;
