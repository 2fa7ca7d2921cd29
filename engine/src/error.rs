//! The engine's one error type: a stable code, and a message that names the cause and the next step.

use std::borrow::Cow;
use std::fmt;
use std::io;
use std::path::Path;

/// The result of anything in the engine that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A stable, upper-case name for a kind of failure. Programs branch on it, so it never changes.
///
/// Codes that several parts share are declared here; each part declares its own beside its code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code(Cow<'static, str>);

impl Code {
    /// The caller cancelled the call, or the store is closing.
    pub const ABORTED: Code = Code::new("ABORTED");
    /// An argument is unusable.
    pub const INVALID_ARGS: Code = Code::new("INVALID_ARGS");
    /// A path is malformed or leads outside the workspace.
    pub const INVALID_PATH: Code = Code::new("INVALID_PATH");
    /// The call needs a workspace and the session has none.
    pub const NO_WORKSPACE: Code = Code::new("NO_WORKSPACE");
    /// The thing named does not exist.
    pub const NOT_FOUND: Code = Code::new("NOT_FOUND");
    /// The session named does not exist, or is out of this caller's reach.
    pub const SESSION_NOT_FOUND: Code = Code::new("SESSION_NOT_FOUND");
    /// An input is over a stated limit.
    pub const TOO_LARGE: Code = Code::new("TOO_LARGE");
    /// A file could not be read.
    pub const READ_FAILED: Code = Code::new("READ_FAILED");
    /// A file or a database could not be written.
    pub const WRITE_FAILED: Code = Code::new("WRITE_FAILED");
    /// Another process kept the database locked for too long.
    pub const STORE_BUSY: Code = Code::new("STORE_BUSY");
    /// A database file is damaged, or is not one of ours.
    pub const STORE_DAMAGED: Code = Code::new("STORE_DAMAGED");
    /// A database was written by a later release.
    pub const STORE_TOO_NEW: Code = Code::new("STORE_TOO_NEW");
    /// A fault in Sourcebook itself.
    pub const INTERNAL: Code = Code::new("INTERNAL");

    /// Declares a code.
    pub const fn new(code: &'static str) -> Self {
        Self(Cow::Borrowed(code))
    }

    /// The code as programs see it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// An error of this kind. `message` names the cause and, where there is one, the next step.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

/// For a code that is composed at run time, or was received from a parser process.
impl From<String> for Code {
    fn from(code: String) -> Self {
        Self(Cow::Owned(code))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A failure. It displays as `CODE: message`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Error {
    /// What kind of failure this is.
    pub code: Code,
    /// The cause and the next step, without the code.
    pub message: String,
}

impl Error {
    /// The error of a cancelled call.
    pub fn aborted() -> Self {
        Code::ABORTED.error("the call was cancelled.")
    }

    /// For `map_err` after reading `path`.
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::NotFound => {
                Code::NOT_FOUND.error(format!("{} does not exist. Check the path.", path.display()))
            }
            _ => Code::READ_FAILED.error(format!("cannot read {}: {error}.", path.display())),
        }
    }

    /// For `map_err` after writing `path`.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| {
            Code::WRITE_FAILED
                .error(format!("cannot write {}: {error}. Check the free space and the permissions.", path.display()))
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => Code::STORE_DAMAGED.error(format!(
                "the store is damaged ({error}) and was left as it is. Run `sourcebook doctor`, or restore a backup."
            )),
            Some(DatabaseBusy | DatabaseLocked) => {
                Code::STORE_BUSY.error("another process is writing to the store. Try again.")
            }
            Some(DiskFull) => {
                Code::WRITE_FAILED.error("the disk that holds the store is full. Free some space and try again.")
            }
            Some(ReadOnly | PermissionDenied | CannotOpen | SystemIoFailure) => Code::WRITE_FAILED.error(format!(
                "the store cannot be written ({error}). Check the free space and the permissions of DSH_HOME."
            )),
            Some(OperationInterrupted) => Self::aborted(),
            _ => Code::INTERNAL.error(format!("unexpected database error: {error}.")),
        }
    }
}
