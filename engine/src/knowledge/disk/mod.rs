//! Files: which of a folder's are imported, reading them, and keeping up with their changes.

mod background;
mod file;
mod follow;
mod import;
mod root;
mod secret;
mod sync;
mod walk;

pub(super) use background::Background;
pub(super) use file::{Freshness, is_missing};
pub use import::{KbAddRequest, KbProgress, Progress};
pub(super) use root::Root;
