//! The record of an upload, and which sessions may reach it.

use std::path::PathBuf;

use rusqlite::{Connection, Params, Row, Transaction, params};

use super::Attachments;
use super::objects::is_sha256;
use crate::store::now_ms;
use crate::wire::{apply, wire};
use crate::{Call, Code, Error, Result};

const SOURCE_SCHEME: &str = "attachment:";
/// The fewest digits of a hash that name a file. Later hosts show the model this many.
const MIN_PREFIX_DIGITS: usize = 8;
/// A file's last use is written down at most this often, so that reading seldom writes.
const USE_GRANULARITY_MS: i64 = 60 * 60 * 1000;

/// How far a file has got.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum AttachmentState {
    /// It goes with the session's next message.
    Rail,
    /// Its message waits for the agent.
    Queued,
    /// The model has been told of it.
    Sent,
}

/// One upload.
#[apply(wire)]
#[derive(PartialEq)]
pub struct Attachment {
    /// This upload's own short id.
    pub attachment_id: String,
    /// The file's name, without folders.
    pub name: String,
    /// Found from the bytes, then from the name.
    pub media_type: String,
    /// In bytes.
    pub size: u64,
    /// The hash of the bytes, which also works as an id.
    pub sha256: String,
    /// How far it has got.
    pub state: AttachmentState,
    /// When the upload began, in epoch milliseconds.
    pub created_at: i64,
    /// False once a clean-up rule has removed the bytes.
    pub available: bool,
}

/// An attachment whose bytes are on the disk.
#[apply(wire)]
pub struct StoredAttachment {
    /// The record.
    #[serde(flatten)]
    pub attachment: Attachment,
    /// Where the bytes are.
    pub path: PathBuf,
}

/// A record, with whose it is.
pub(super) struct Owned {
    pub attachment: Attachment,
    pub session: Option<String>,
    used_at: Option<i64>,
}

impl Attachment {
    /// What receipts and the knowledge base call it.
    pub(super) fn source(&self) -> String {
        format!("{SOURCE_SCHEME}{}", self.attachment_id)
    }
}

impl AttachmentState {
    fn as_str(self) -> &'static str {
        match self {
            Self::Rail => "rail",
            Self::Queued => "queued",
            Self::Sent => "sent",
        }
    }
}

fn from_row(row: &Row) -> rusqlite::Result<Owned> {
    let state: String = row.get(5)?;
    let used_at: Option<i64> = row.get(8)?;
    let unsent = [AttachmentState::Rail, AttachmentState::Queued].into_iter().find(|one| one.as_str() == state);
    let attachment = Attachment {
        attachment_id: row.get(0)?,
        name: row.get(1)?,
        media_type: row.get(2)?,
        size: row.get::<_, i64>(3)? as u64,
        sha256: row.get(4)?,
        state: unsent.unwrap_or(AttachmentState::Sent),
        created_at: row.get(6)?,
        available: used_at.is_some(),
    };
    Ok(Owned { attachment, session: row.get(7)?, used_at })
}

/// The records that meet an SQL condition, oldest first.
pub(super) fn select(connection: &Connection, condition: &'static str, values: impl Params) -> Result<Vec<Owned>> {
    let mut statement = connection.prepare_cached(&format!(
        "SELECT id, name, media_type, attachments.size, sha256, state, created_at, session, used_at
         FROM attachments LEFT JOIN objects USING (sha256) WHERE {condition} ORDER BY created_at, id"
    ))?;
    Ok(statement.query_map(values, from_row)?.collect::<rusqlite::Result<_>>()?)
}

/// Adds a record, unless its id is taken.
pub(super) fn insert(
    transaction: &Transaction,
    attachment: &Attachment,
    session: Option<&str>,
    message: Option<&str>,
) -> Result<()> {
    let Attachment { attachment_id, name, media_type, size, sha256, state, created_at, .. } = attachment;
    let mut statement = transaction.prepare_cached(
        "INSERT OR IGNORE INTO attachments (id, session, message, state, sha256, name, media_type, size, created_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
    )?;
    let size = *size as i64;
    let row = params![attachment_id, session, message, state.as_str(), sha256, name, media_type, size, created_at];
    statement.execute(row)?;
    Ok(())
}

/// An attachment id, made from bytes that nobody can guess.
pub(super) fn id_from(unguessable: &[u8]) -> String {
    format!("att_{}", hex::encode(&unguessable[..6]))
}

/// The hash, or start of one, that a reference gives: bare, after `sha256:`, or as a folder of the host's path.
fn hash_in(reference: &str) -> Option<String> {
    let lower = reference.to_ascii_lowercase();
    let bare = lower.strip_prefix("sha256:").unwrap_or(&lower);
    let is_prefix = (MIN_PREFIX_DIGITS..=64).contains(&bare.len()) && bare.bytes().all(|b| b.is_ascii_hexdigit());
    let hash = if is_prefix { Some(bare) } else { lower.split(['/', '\\']).find(|part| is_sha256(part)) };
    hash.map(str::to_owned)
}

pub(super) fn not_found(reference: &str) -> Error {
    let shown = &reference[..reference.floor_char_boundary(100)];
    Code::NOT_FOUND.error(format!("this session has no attachment {shown:?}. list_attachments gives the ids."))
}

/// The session that files are uploaded to.
pub(super) fn session_of(call: &Call) -> Result<&str> {
    let session = call.caller.session.as_deref();
    session.ok_or_else(|| Code::SESSION_NOT_FOUND.error("attachments belong to a session. Give its id as sessionId."))
}

impl Attachments {
    /// What was sent in the session, and in its ancestors before it branched off; oldest first.
    /// A caller without a session is the store's owner, and is given every sent file.
    pub fn sent(&self, call: &Call) -> Result<Vec<Attachment>> {
        self.import_file_fix(call)?;
        let lineage = self.activity.lineage(&call.caller)?;
        let rows = self.activity.read(|db| {
            let mut rows = if lineage.is_empty() { select(db, "state = 'sent'", [])? } else { Vec::new() };
            for ancestor in lineage.iter().rev() {
                let values = params![ancestor.session, ancestor.until.unwrap_or(i64::MAX)];
                rows.extend(select(db, "session = ?1 AND state = 'sent' AND created_at <= ?2", values)?);
            }
            Ok(rows)
        })?;
        Ok(rows.into_iter().map(|row| row.attachment).collect())
    }

    /// The file that an id, a hash or a name refers to, if the caller may reach it and its bytes are there.
    /// Of several uploads of the same bytes, the newest is taken, or the one that is called `name`.
    pub fn locate(&self, reference: &str, name: Option<&str>, call: &Call) -> Result<StoredAttachment> {
        let Owned { attachment, used_at, .. } = self.find(reference, name, call)?;
        let (name, path) = (&attachment.name, self.objects.path(&attachment.sha256));
        let (Some(used_at), Ok(facts)) = (used_at, path.metadata()) else {
            return Err(Code::NOT_FOUND.error(format!("{name:?} is no longer stored. It must be attached again.")));
        };
        if facts.len() != attachment.size {
            return Err(damaged(name));
        }
        if now_ms() - used_at > USE_GRANULARITY_MS {
            let note = "UPDATE objects SET used_at = ?2 WHERE sha256 = ?1";
            // A full or read-only disk must not keep a file from being read.
            let _ = self.activity.write(|db| Ok(db.execute(note, params![attachment.sha256, now_ms()])?));
        }
        Ok(StoredAttachment { attachment, path })
    }

    fn find(&self, reference: &str, name: Option<&str>, call: &Call) -> Result<Owned> {
        let reference = reference.trim();
        let reference = reference.strip_prefix(SOURCE_SCHEME).unwrap_or(reference);
        let hash = hash_in(reference);
        if hash.is_some() {
            self.import_file_fix(call)?;
        }
        let lineage = self.activity.lineage(&call.caller)?;
        let reachable = |row: &Owned| match &row.session {
            _ if lineage.is_empty() => true,
            Some(session) => lineage.iter().any(|ancestor| ancestor.session == *session),
            None => hash.as_ref() == Some(&row.attachment.sha256),
        };
        let mut rows = self.activity.read(|db| {
            let exact = match &hash {
                Some(hash) => select(db, "sha256 >= ?1 AND sha256 < ?1 || 'g'", [hash])?,
                None => select(db, "id = ?1", [reference])?,
            };
            if exact.is_empty() { select(db, "name = ?1 AND state = 'sent'", [reference]) } else { Ok(exact) }
        })?;
        rows.retain(reachable);
        if rows.iter().any(|row| row.attachment.sha256 != rows[0].attachment.sha256) {
            let message = format!("{reference:?} fits several files. list_attachments gives each one's id.");
            return Err(Code::INVALID_ARGS.error(message));
        }
        let name = name.or_else(|| reference.rsplit(['/', '\\']).next());
        let chosen = rows.into_iter().max_by_key(|row| Some(&*row.attachment.name) == name);
        chosen.ok_or_else(|| not_found(reference))
    }
}

pub(super) fn damaged(name: &str) -> Error {
    Code::STORE_DAMAGED.error(format!("the stored copy of {name:?} is damaged. Attaching the file again mends it."))
}
