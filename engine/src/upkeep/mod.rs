//! Looking after the store: backup and restore, export and import, and checks of its health.

mod backup;
mod doctor;
mod dsh_knowledge;
mod exchange;
mod hosts;

pub use backup::{CopyReport, back_up, restore};
pub use doctor::{Health, HealthCheck, check_health};
pub use exchange::{ExportReport, ImportReport, export, import};
pub use hosts::{HostMark, IN_USE, NoHost};

/// The present, as it goes into a file's name: `20260131T154500-123`, in UTC.
pub(crate) fn file_stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S-%3f").to_string()
}
