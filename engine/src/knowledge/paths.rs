//! Between the paths that a caller uses and the sources that documents are stored under.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use rusqlite::Connection;

use super::record::Record;
use crate::{Call, Code, Error, Result};

const SCHEMES: [&str; 4] = ["url:", "experience:", "attachment:", "session:"];

/// A caller's workspace, if it has one that exists.
#[derive(Debug, Clone, Default)]
pub(super) struct Viewpoint {
    pub workspace: Option<PathBuf>,
}

impl Viewpoint {
    pub fn of(call: &Call) -> Self {
        Self { workspace: call.caller.workspace.as_ref().and_then(|_| call.workspace().ok()) }
    }

    /// A source as this caller sees it.
    pub fn path_of(&self, source: &str) -> String {
        let workspace =
            self.workspace.as_deref().and_then(Path::to_str).map(|path| path.trim_end_matches(MAIN_SEPARATOR));
        match workspace.and_then(|workspace| source.strip_prefix(workspace)) {
            Some("") => ".".into(),
            Some(rest) if rest.starts_with(MAIN_SEPARATOR) => rest[1..].replace(MAIN_SEPARATOR, "/"),
            _ => source.into(),
        }
    }

    /// The source that `path` names, whether or not there is one.
    pub fn source_of(&self, path: &str) -> String {
        if SCHEMES.iter().any(|scheme| path.starts_with(scheme)) {
            path.into()
        } else if path.starts_with("https://") || path.starts_with("http://") {
            format!("url:{path}")
        } else {
            self.real_path(path).to_string_lossy().into_owned()
        }
    }

    /// `path` from the workspace, with symbolic links resolved as far as it exists.
    pub fn real_path(&self, path: &str) -> PathBuf {
        let joined = self.joined(path);
        let existing = joined
            .ancestors()
            .find_map(|ancestor| Some((dunce::canonicalize(ancestor).ok()?, joined.strip_prefix(ancestor).ok()?)));
        existing.map_or_else(|| joined.clone(), |(real, rest)| tidied(&real.join(rest)))
    }

    /// The record that `path` names, removed or not.
    pub fn find(&self, connection: &Connection, path: &str) -> Result<Option<Record>> {
        // As it is written first: the file may since have been replaced by a link to another.
        match Record::with_source(connection, &tidied(&self.joined(path)).to_string_lossy())? {
            None => Record::with_source(connection, &self.source_of(path)),
            found => Ok(found),
        }
    }

    fn joined(&self, path: &str) -> PathBuf {
        self.workspace.as_deref().map_or_else(|| path.into(), |workspace| workspace.join(path))
    }
}

/// Without `.`, `..` and doubled separators.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            Component::CurDir => {}
            other => tidy.push(other),
        }
    }
    tidy
}

/// The sources that start with `prefix`, from the first up to but not including the second.
pub(super) fn range_of(prefix: &str) -> (String, String) {
    (prefix.into(), format!("{prefix}{}", char::MAX))
}

/// The sources of the files below `folder`.
pub(super) fn range_below(folder: &Path) -> (String, String) {
    range_of(&folder.join("").to_string_lossy())
}

pub(super) fn not_stored(path: &str) -> Error {
    Code::NOT_FOUND.error(format!("{path:?} is not in the knowledge base. Find its path with kb_list or kb_search."))
}
