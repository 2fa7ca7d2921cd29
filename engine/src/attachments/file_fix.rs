//! Imports the store of dsh-file-fix, so that its ids and its messages' downloads keep working. It is only read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::names::display_name;
use super::notes::AttachmentPreferences;
use super::objects::{Sealed, entries, hashes_in, is_sha256, read_blocks, sharded};
use super::records::{self, Attachment, AttachmentState};
use super::{Attachments, lock_unless_cancelled};
use crate::extract::sniff;
use crate::{Call, Code, Result};

/// Its folders under `DSH_HOME/attachments`: the plugin was renamed once.
const FOLDERS: [&str; 2] = ["uploadux", "filefix"];
const MANIFEST: &str = "manifest.jsonl";
const ASSOCIATIONS: &str = "associations.jsonl";

/// A line of the manifest, or a file of an association.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Upload {
    attachment_id: String,
    name: String,
    media_type: String,
    size: u64,
    session_id: Option<String>,
    created_at: f64,
}

/// The files of one sent message.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Association {
    message_id: String,
    session_id: Option<String>,
    files: Vec<Upload>,
}

/// The lines that parse. A file that is absent has none.
fn read_lines<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let bytes = fs::read(path).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// Changes whenever the old store does.
fn stamp(folder: &Path) -> Vec<(u64, SystemTime)> {
    let mut paths: Vec<PathBuf> = entries(&folder.join("objects")).collect();
    paths.sort();
    paths.extend([folder.join(MANIFEST), folder.join(ASSOCIATIONS)]);
    paths.iter().flat_map(fs::metadata).filter_map(|facts| Some((facts.len(), facts.modified().ok()?))).collect()
}

/// Every name that each content had in each session, by hash. Bytes that no line explains are named by their hash.
fn uploads_in(folder: &Path) -> FxHashMap<String, Vec<Upload>> {
    let mut uploads: Vec<Upload> = read_lines(&folder.join(MANIFEST));
    let last_lines: FxHashMap<String, Association> =
        read_lines::<Association>(&folder.join(ASSOCIATIONS)).into_iter().map(|a| (a.message_id.clone(), a)).collect();
    for Association { session_id, files, .. } in last_lines.into_values() {
        uploads.extend(files.into_iter().map(|file| Upload { session_id: session_id.clone(), ..file }));
    }
    let mut by_hash: FxHashMap<String, Vec<Upload>> = FxHashMap::default();
    for upload in uploads.into_iter().filter(|upload| is_sha256(&upload.attachment_id)) {
        let known = by_hash.entry(upload.attachment_id.clone()).or_default();
        // An early association names no session; the manifest says where those bytes were uploaded.
        let sessions: FxHashSet<Option<String>> = match &upload.session_id {
            None if !known.is_empty() => known.iter().map(|other| other.session_id.clone()).collect(),
            session => FxHashSet::from_iter([session.clone()]),
        };
        known.extend(sessions.into_iter().map(|session_id| Upload { session_id, ..upload.clone() }));
    }
    for sha256 in hashes_in(&folder.join("objects")) {
        let unexplained = Upload { attachment_id: sha256.clone(), name: sha256.clone(), ..Upload::default() };
        by_hash.entry(sha256).or_insert_with(|| vec![unexplained]);
    }
    by_hash
}

impl Upload {
    /// The same upload always gets the same id, so importing twice adds nothing.
    fn id(&self) -> String {
        let session = self.session_id.as_deref().unwrap_or_default();
        records::id_from(&Sha256::digest([&self.attachment_id, session, &self.name].join("\0")))
    }

    fn record(&self, bytes: Option<&Sealed>) -> Attachment {
        Attachment {
            attachment_id: self.id(),
            name: display_name(&self.name),
            media_type: bytes.map_or(&*self.media_type, |bytes| sniff(&bytes.head, Some(&self.name)).media_type).into(),
            size: bytes.map_or(self.size, |bytes| bytes.size),
            sha256: self.attachment_id.clone(),
            state: AttachmentState::Sent,
            created_at: self.created_at as i64,
            available: bytes.is_some(),
        }
    }
}

impl Attachments {
    /// Imports whatever dsh-file-fix's store holds that ours lacks. Next to free when that is nothing.
    pub(super) fn import_file_fix(&self, call: &Call) -> Result<()> {
        let folders = FOLDERS.map(|name| (name, self.home.dsh().join("attachments").join(name)));
        for (name, folder) in folders.iter().filter(|(_, folder)| folder.is_dir()) {
            let _importing = lock_unless_cancelled(&self.importing, call)?;
            let (note, stamp) = (format!("imported {name}"), stamp(folder));
            if self.note(&note)?.as_ref() != Some(&stamp) {
                for (sha256, uploads) in uploads_in(folder) {
                    self.import_content(&sharded(&folder.join("objects"), &sha256), &sha256, &uploads, call)?;
                }
                self.save_note(&note, &stamp)?;
            }
        }
        Ok(())
    }

    /// Known uploads are passed over, so that what a clean-up removed does not come back.
    fn import_content(&self, object: &Path, sha256: &str, uploads: &[Upload], call: &Call) -> Result<()> {
        let known = self.activity.read(|db| records::select(db, "sha256 = ?1", [sha256]))?;
        if uploads.iter().all(|upload| known.iter().any(|row| row.attachment.attachment_id == upload.id())) {
            return Ok(());
        }
        let mut incoming = self.objects.receive()?;
        let bytes = match read_blocks(object, call, |block| incoming.append(block)) {
            Ok(()) => Some(incoming.seal()?).filter(|sealed| sealed.sha256 == sha256),
            Err(error) if [Code::NOT_FOUND, Code::READ_FAILED].contains(&error.code) => None,
            Err(error) => return Err(error),
        };
        self.activity.write(|transaction| {
            for upload in uploads {
                records::insert(transaction, &upload.record(bytes.as_ref()), upload.session_id.as_deref(), None)?;
            }
            bytes.map_or(Ok(()), |sealed| self.objects.publish(transaction, sealed))
        })
    }

    /// The vision model that was chosen in dsh-file-fix. Its clean-up rules stay behind: by default they delete.
    pub(super) fn file_fix_vision(&self) -> AttachmentPreferences {
        let bytes = fs::read(self.home.dsh().join("uploadux-vision.json")).unwrap_or_default();
        let AttachmentPreferences { provider, model, .. } = serde_json::from_slice(&bytes).unwrap_or_default();
        AttachmentPreferences { provider, model, ..AttachmentPreferences::default() }
    }
}
