//! Looking after the store: backup and restore, export and import, and checks of its health.

mod hosts;

pub use hosts::{HostMark, IN_USE, NoHost};

/// The present, as it goes into a file's name: `20260131T154500Z`.
pub(crate) fn file_stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ").to_string()
}
