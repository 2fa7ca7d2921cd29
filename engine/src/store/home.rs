//! The store's folder and the names inside it.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The paths under `DSH_HOME`.
#[derive(Debug, Clone)]
pub struct Home {
    dsh: PathBuf,
}

impl Home {
    /// `dsh` is `DSH_HOME`.
    pub fn new(dsh: impl Into<PathBuf>) -> Self {
        Self { dsh: dsh.into() }
    }

    /// `DSH_HOME` itself, which belongs to the host.
    pub fn dsh(&self) -> &Path {
        &self.dsh
    }

    /// The folder that holds all of our data.
    pub fn root(&self) -> PathBuf {
        self.dsh.join("sourcebook")
    }

    /// The knowledge base.
    pub fn knowledge_file(&self) -> PathBuf {
        self.root().join("sourcebook.sqlite")
    }

    /// Attachment records and receipts.
    pub fn activity_file(&self) -> PathBuf {
        self.root().join("activity.sqlite")
    }

    /// Attachment bytes, named by SHA-256.
    pub fn objects(&self) -> PathBuf {
        self.root().join("objects")
    }

    /// Creates `folder` and its parents, private to the user. On Windows they inherit the profile's rights.
    pub fn create_private(folder: &Path) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(Error::writing(folder))
    }
}
