//! Where things are kept, and how a database is opened, versioned and shared between processes.

mod activity;
mod database;
mod home;

pub use activity::{Activity, Ancestor};
pub use database::{Database, Format};
pub use home::Home;

/// The present, in milliseconds since the Unix epoch: the unit of every stored time.
pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
