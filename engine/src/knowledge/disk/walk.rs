//! Finds the files below a root, and says what it passes over.

use std::collections::HashSet;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::file::{Refusal, stamp_of};
use super::root::{Removals, Root};
use super::secret::{is_in_secret_folder, is_secret_folder, is_secret_name};
use crate::store::Home;
use crate::{Cancel, Error, Result};

/// Passed over without a word.
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];
const DEPENDENCIES: [&str; 3] = ["node_modules", ".venv", "__pycache__"];
const SECRET: &str = "secret: it may hold credentials";

/// A file that may be imported.
pub(super) struct Candidate {
    pub path: PathBuf,
    pub size: u64,
    pub stamp: i64,
}

/// The paths that have changed, to which a walk is narrowed.
#[derive(Default)]
pub(super) struct Changes {
    paths: HashSet<PathBuf>,
    /// The folders above those.
    above: HashSet<PathBuf>,
}

impl Changes {
    pub fn add(&mut self, path: PathBuf) {
        self.above.extend(path.ancestors().skip(1).map(Path::to_path_buf));
        self.paths.insert(path);
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter()
    }

    /// Whether `path` or a folder that holds it has changed.
    pub fn include(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.paths.contains(above))
    }

    /// Whether anything at or below `path` may have changed.
    pub fn touch(&self, path: &Path) -> bool {
        self.above.contains(path) || self.include(path)
    }
}

/// What a walk found.
#[derive(Default)]
pub(super) struct Found {
    pub files: Vec<Candidate>,
    pub refused: Vec<(PathBuf, Refusal)>,
}

/// One walk.
pub(super) struct Walk<'a> {
    pub root: &'a Root,
    pub home: &'a Home,
    pub removals: &'a Removals,
    pub only: Option<&'a Changes>,
    /// Called with each folder before it is listed.
    pub entering: &'a mut dyn FnMut(&Path),
    pub cancel: &'a Cancel,
}

impl Walk<'_> {
    /// What is named outright is imported even if it is ignored, but never if it is secret.
    pub fn run(mut self) -> Result<Found> {
        let mut found = Found::default();
        let mut starts = vec![self.root.path.clone()];
        let mut next = 0;
        while let Some(start) = starts.get(next).cloned() {
            let mut links = Vec::new();
            match start.metadata() {
                _ if self.is_private(&start) => found.refused.push((start, Refusal::skipped(SECRET))),
                Ok(metadata) if metadata.is_dir() => {
                    let above = start.ancestors().skip(1).take_while(|above| above.starts_with(&self.root.workspace));
                    let mut rules: Vec<Gitignore> = above.map(rules_of).collect();
                    rules.reverse();
                    self.folder(&start, &mut rules, &mut found, &mut links)?;
                }
                metadata => file(start, metadata, &mut found),
            }
            for link in links {
                match self.target_of(&link, &starts) {
                    Ok(target) => starts.push(target),
                    Err(refusal) => found.refused.push((link, refusal)),
                }
            }
            next += 1;
        }
        Ok(found)
    }

    /// Whether a path is in a folder of credentials, or in the store itself.
    fn is_private(&self, path: &Path) -> bool {
        let in_workspace = path.strip_prefix(&self.root.workspace).unwrap_or(path);
        is_in_secret_folder(in_workspace) || path.starts_with(self.home.root())
    }

    /// Where a link leads, if that is in the workspace and not walked anyway.
    fn target_of(&self, link: &Path, starts: &[PathBuf]) -> Result<PathBuf, Refusal> {
        let target = dunce::canonicalize(link).map_err(|_| Refusal::skipped("a link that leads nowhere"))?;
        if !target.starts_with(&self.root.workspace) {
            Err(Refusal::skipped("a link that leads outside the workspace"))
        } else if starts.iter().any(|start| target.starts_with(start) || start.starts_with(&target)) {
            Err(Refusal::skipped("a link: its target is imported under its own path"))
        } else if self.removals.bar(&target, &self.root.workspace) {
            Err(Refusal::skipped("a link to what was removed from the knowledge base"))
        } else {
            Ok(target)
        }
    }

    fn folder(
        &mut self,
        path: &Path,
        rules: &mut Vec<Gitignore>,
        found: &mut Found,
        links: &mut Vec<PathBuf>,
    ) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::aborted());
        }
        (self.entering)(path);
        let mut entries = match fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<DirEntry>, _>>) {
            Ok(entries) => entries.into_iter().map(|entry| (entry.file_name(), entry)).collect::<Vec<_>>(),
            Err(error) => {
                found.refused.push((path.into(), Error::reading(path)(error).into()));
                return Ok(());
            }
        };
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let depth = rules.len();
        if entries.iter().any(|(name, _)| name == ".gitignore" || name == ".git") {
            rules.push(rules_of(path));
        }
        for (name, entry) in entries {
            let path = path.join(&name);
            let (is_folder, is_link) =
                entry.file_type().map_or((false, false), |kind| (kind.is_dir(), kind.is_symlink()));
            let is_wanted = self.only.is_none_or(|changes| changes.touch(&path)) && (self.root.recursive || !is_folder);
            if !is_wanted || VERSION_CONTROL.iter().any(|own| name == *own) {
                continue;
            }
            match self.reason_to_pass(&path, name.to_str(), is_folder, rules) {
                Some(reason) => found.refused.push((path, Refusal::skipped(reason))),
                None if is_folder => self.folder(&path, rules, found, links)?,
                None if is_link => links.extend((self.root.recursive || !path.is_dir()).then_some(path)),
                None => file(path, entry.metadata(), found),
            }
        }
        rules.truncate(depth);
        Ok(())
    }

    fn reason_to_pass(
        &self,
        path: &Path,
        name: Option<&str>,
        is_folder: bool,
        rules: &[Gitignore],
    ) -> Option<&'static str> {
        let Some(name) = name else { return Some("its name is not valid Unicode") };
        let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_folder));
        if DEPENDENCIES.contains(&name) {
            Some("a folder of dependencies, such as node_modules")
        } else if is_folder && (is_secret_folder(name) || path == self.home.dsh() || path == self.home.root()) {
            Some(SECRET)
        } else if verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore()) {
            Some("ignored by .gitignore")
        } else if self.removals.has(path) {
            Some("removed from the knowledge base earlier; add it by its own path to bring it back")
        } else {
            None
        }
    }
}

fn file(path: PathBuf, metadata: std::io::Result<Metadata>, found: &mut Found) {
    let refusal = match metadata {
        _ if is_secret_name(&path.file_name().unwrap_or_default().to_string_lossy()) => Refusal::skipped(SECRET),
        Ok(metadata) if metadata.is_file() => {
            return found.files.push(Candidate { path, size: metadata.len(), stamp: stamp_of(&metadata) });
        }
        Ok(_) => Refusal::skipped("not a regular file"),
        Err(error) => Error::reading(&path)(error).into(),
    };
    found.refused.push((path, refusal));
}

/// A folder's own ignore rules. As in git, a line that makes no sense is passed over.
fn rules_of(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for file in [folder.join(".git/info/exclude"), folder.join(".gitignore")].iter().filter(|file| file.is_file()) {
        let text = fs::read(file).unwrap_or_default();
        for line in encoding_rs::UTF_8.decode(&text).0.lines() {
            let _ = builder.add_line(None, line);
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
