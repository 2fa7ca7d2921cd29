//! Copies into the workspace: a file where the model asks for it, and the mirror of a long text.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use super::names::{is_reserved_on_windows, portable_name};
use super::objects::{hash_file, read_blocks};
use super::records::{Attachment, StoredAttachment, damaged};
use super::texts::Text;
use super::{ALREADY_EXISTS, Attachments};
use crate::wire::{apply, wire};
use crate::{Call, Code, Error, Result};

/// The workspace folder that holds mirrors. It tells git to ignore it.
const MIRRORS: &str = ".sourcebook/attachments";

/// Where to copy an attachment.
#[apply(wire)]
pub struct PlaceRequest {
    /// The file.
    pub attachment_id: String,
    /// A path inside the workspace. In a folder, the file keeps its name.
    pub target_path: String,
    /// Whether a different file at that path may be replaced.
    pub overwrite: bool,
}

/// A copy in the workspace.
#[apply(wire)]
pub struct Placed {
    /// The attachment's name.
    pub name: String,
    /// The copy's path from the workspace, with `/`.
    pub target_path: String,
    /// In bytes.
    pub size: u64,
    /// Whether a different file was replaced.
    pub overwritten: bool,
    /// Whether the same bytes were there already.
    pub unchanged: bool,
}

/// Where `path` leads once every symbolic link on the way is followed. It must stay inside `workspace`.
fn resolve(workspace: &Path, path: &Path) -> Result<PathBuf> {
    let refuse = |why: &str| Code::INVALID_PATH.error(format!("{path:?} {why}. Give a path inside the workspace."));
    let escapes = || refuse("leads outside the workspace");
    let mut resolved = PathBuf::new();
    for component in workspace.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            // Merely looking at another machine's share would send it the user's Windows credentials.
            Component::Prefix(_) if workspace.components().next() != Some(component) => return Err(escapes()),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(part) if cfg!(windows) && is_reserved_on_windows(&part.to_string_lossy()) => {
                return Err(refuse("holds a name that Windows reserves"));
            }
            Component::Normal(part) => {
                resolved.push(part);
                match resolved.symlink_metadata() {
                    Ok(_) => resolved = dunce::canonicalize(&resolved).map_err(|_| refuse("is a broken link"))?,
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    Err(error) => return Err(refuse(&format!("cannot be used ({error})"))),
                }
            }
        }
    }
    if resolved.starts_with(workspace) { Ok(resolved) } else { Err(escapes()) }
}

/// Copies `source` to a temporary file beside `target`, ready to be renamed.
fn copy_beside(source: &Path, target: &Path, call: &Call) -> Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let copy = tempfile::Builder::new().make_in(folder, create).map_err(Error::writing(folder))?;
    read_blocks(source, call, |block| copy.as_file().write_all(block).map_err(Error::writing(target)))?;
    Ok(copy)
}

impl Attachments {
    /// Copies an attachment into the workspace. The target appears whole or not at all.
    pub fn place(&self, request: &PlaceRequest, call: &Call) -> Result<Placed> {
        let workspace = call.workspace()?;
        let StoredAttachment { attachment, path: source } = self.locate(&request.attachment_id, None, call)?;
        let mut target = resolve(&workspace, Path::new(&request.target_path))?;
        if target.is_dir() || request.target_path.ends_with(std::path::is_separator) {
            let name = if cfg!(windows) { portable_name(&attachment.name, 255) } else { attachment.name.clone() };
            target = resolve(&workspace, &target.join(name))?;
        }
        let parts = target.strip_prefix(&workspace).unwrap_or(&target).iter().map(|part| part.to_string_lossy());
        let target_path = parts.collect::<Vec<_>>().join("/");
        let existing = target.metadata().ok();
        let unchanged = match &existing {
            Some(facts) if !facts.is_file() => {
                return Err(Code::INVALID_PATH.error(format!("{target_path:?} is not a file. Choose another path.")));
            }
            Some(facts) => facts.len() == attachment.size && hash_file(&target, call)? == attachment.sha256,
            None => false,
        };
        let overwritten = existing.is_some() && !unchanged;
        if overwritten && !request.overwrite {
            return Err(ALREADY_EXISTS.error(format!(
                "a different file is at {target_path:?}. Choose another path, or set overwrite to replace it."
            )));
        }
        if !unchanged {
            let copy = copy_beside(&source, &target, call)?;
            if hash_file(copy.path(), call)? != attachment.sha256 {
                return Err(damaged(&attachment.name));
            }
            let finish = || {
                existing.map(|facts| copy.as_file().set_permissions(facts.permissions())).transpose()?;
                copy.as_file().sync_all()?;
                Ok(if overwritten { copy.persist(&target) } else { copy.persist_noclobber(&target) }?)
            };
            finish().map_err(Error::writing(&target))?;
        }
        Ok(Placed { name: attachment.name, target_path, size: attachment.size, overwritten, unchanged })
    }

    /// Keeps a copy of a text in the workspace, where the host's own tools can search it, and gives its path there.
    pub(super) fn mirror(&self, attachment: &Attachment, text: &Text, call: &Call) -> Result<String> {
        let workspace = call.workspace()?;
        let extension = if text.index.document.format == "text" { "" } else { ".md" };
        let name = portable_name(&attachment.name, 200);
        let path = format!("{MIRRORS}/{}-{}{extension}", &text.index.sha256[..12], name.trim_end_matches('.'));
        let target = resolve(&workspace, Path::new(&path))?;
        // The copy carries its source's time, so an edit to it shows and is undone.
        let stamp = |path: &Path| path.metadata().and_then(|facts| Ok((facts.len(), facts.modified()?)));
        let original = stamp(&text.path).map_err(Error::reading(&text.path))?;
        if stamp(&target).ok() != Some(original) {
            let copy = copy_beside(&text.path, &target, call)?;
            let ignore = resolve(&workspace, &Path::new(MIRRORS).join(".gitignore"))?;
            if !ignore.exists() {
                fs::write(&ignore, "*\n").map_err(Error::writing(&ignore))?;
            }
            copy.as_file().set_modified(original.1).map_err(Error::writing(&target))?;
            copy.persist(&target).map_err(|failure| Error::writing(&target)(failure.error))?;
        }
        Ok(path)
    }
}
