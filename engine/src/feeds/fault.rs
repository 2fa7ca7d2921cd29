//! Failures that the three tools share. Each tool puts its own prefix before the code.

use super::FeedTool;
use crate::{Code, Error};

/// A code without its prefix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind(&'static str);

macro_rules! kinds {
    ($($name:ident)*) => { $(pub(super) const $name: Kind = Kind(stringify!($name));)* };
}

kinds! {
    INVALID_REQUEST INPUT_TOO_LARGE INVALID_UTF8 INVALID_UNICODE INVALID_JSON DUPLICATE_KEY PARSE_LIMIT_EXCEEDED
    INVALID_POINTER POINTER_NOT_FOUND POINTER_TYPE_MISMATCH ROOT_TYPE_MISMATCH ARRAY_TYPE_MISMATCH
    ROW_LIMIT_EXCEEDED ROW_TYPE_MISMATCH NON_SCALAR_PROJECTION OUTPUT_TOO_LARGE INVALID_ISO_DATE NO_MATCH
    TIE_LIMIT_EXCEEDED EXTREME_TYPE_MISMATCH NUMBER_LEXEME_LIMIT_EXCEEDED AMBIGUOUS_POINTER_REPAIR
    INCONSISTENT_POINTER_REPAIR NUMERIC_PROJECTION_UNSUPPORTED ABORTED
}

/// A failure that does not know its tool yet.
#[derive(Debug)]
pub struct Fault {
    kind: Kind,
    message: String,
}

impl Kind {
    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        Fault { kind: self, message: message.into() }
    }
}

impl Fault {
    /// The same failure, with `place` before its message.
    pub(super) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Whether the bytes were something else altogether.
    pub(super) fn is_not_json(&self) -> bool {
        [INVALID_JSON, INVALID_UTF8].contains(&self.kind)
    }

    pub(super) fn of(self, tool: FeedTool) -> Error {
        let prefix = match tool {
            _ if self.kind == ABORTED => return Error::aborted(),
            FeedTool::Date => "JSON_SELECTION",
            FeedTool::Extrema => "JSON_NUMERIC_SELECTION",
            FeedTool::Projection => "JSON_PROJECTION",
        };
        Code::from(format!("{prefix}_{}", self.kind.0)).error(self.message)
    }
}

/// A feed's text for a message: short, and quoted so that it cannot pass for ours.
pub(super) fn quoted(text: &[u8]) -> String {
    let opening = String::from_utf8_lossy(&text[..text.len().min(400)]);
    serde_json::Value::from(crate::web::one_line(&opening, 60).unwrap_or_default()).to_string()
}
