//! The Sourcebook engine: everything that reads, indexes, fetches and checks a source.
//!
//! Whatever its origin, a source goes the same way:
//!
//! | Term | Meaning |
//! |---|---|
//! | [`Document`](extract::Document) | The text of one source, with its title and page anchors |
//! | Passage | An exact slice of that text, with its lines and page |
//! | Receipt | "This session was shown this passage of this document, at this time" |
//!
//! The engine knows neither Node nor the host's plugin API. Blocking functions are plain `fn`s,
//! which the bindings run off the event loop; network functions are `async`.

pub mod attachments;
pub mod citations;
pub mod extract;
pub mod feeds;
pub mod graph;
pub mod knowledge;
pub mod research;
pub mod sessions;
pub mod store;
pub mod text;
pub mod upkeep;
pub mod web;

mod call;
mod engine;
mod error;
mod wire;

pub use call::{Call, Caller};
pub use engine::{Engine, EngineOptions};
pub use error::{Code, Error, Result};
pub use tokio_util::sync::CancellationToken as Cancel;
