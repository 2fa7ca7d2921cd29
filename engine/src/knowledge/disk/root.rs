//! The files and folders that the user imported, and those that the user removed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::Result;

/// A file or folder that was imported by name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::knowledge) struct Root {
    /// Its real path.
    pub path: PathBuf,
    /// The workspace that it was imported in. No link is followed out of it.
    pub workspace: PathBuf,
    pub recursive: bool,
    /// The encoding that the user named, which files that appear later get too.
    pub encoding: Option<String>,
    /// Whether an import of it has ever run to its end.
    pub complete: bool,
}

impl Root {
    /// Every root, each after those above it.
    pub fn all(connection: &Connection) -> Result<Vec<Self>> {
        let mut select = connection.prepare_cached("SELECT * FROM roots ORDER BY path")?;
        let roots = select.query_map([], |row| {
            let path = |column| row.get::<_, String>(column).map(PathBuf::from);
            Ok(Self {
                path: path(0)?,
                workspace: path(1)?,
                recursive: row.get(2)?,
                encoding: row.get(3)?,
                complete: row.get(4)?,
            })
        })?;
        Ok(roots.collect::<Result<_, _>>()?)
    }

    pub(super) fn save(&self, connection: &Connection) -> Result<()> {
        let (path, workspace) = (self.path.to_string_lossy(), self.workspace.to_string_lossy());
        let row = (&path, workspace, self.recursive, &self.encoding, self.complete);
        connection.execute("REPLACE INTO roots VALUES (?1, ?2, ?3, ?4, ?5)", row)?;
        Ok(())
    }

    /// Whether `path` is the root, or is within its reach.
    pub(super) fn covers(&self, path: &Path) -> bool {
        if self.recursive {
            path.starts_with(&self.path)
        } else {
            path == self.path || path.parent() == Some(&self.path)
        }
    }
}

/// The paths that the user removed.
pub(super) struct Removals(HashSet<PathBuf>);

impl Removals {
    pub fn load(connection: &Connection) -> Result<Self> {
        let mut select = connection.prepare_cached("SELECT path FROM removals")?;
        Ok(Self(select.query_map([], |row| row.get::<_, String>(0).map(PathBuf::from))?.collect::<Result<_, _>>()?))
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains(path)
    }

    /// Whether `path` was removed, or a folder that holds it was, from `root` down.
    pub fn bar(&self, path: &Path, root: &Path) -> bool {
        !self.0.is_empty()
            && path.ancestors().take_while(|above| Some(*above) != root.parent()).any(|above| self.has(above))
    }
}
