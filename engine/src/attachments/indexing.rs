//! Puts an attachment in the knowledge base, where every session can find it.

use super::Attachments;
use super::texts::file_type;
use crate::extract::{Document, UNSUPPORTED_FORMAT};
use crate::knowledge::{Entry, KbAddResult, KbKind};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// What to put in the knowledge base.
#[apply(wire)]
pub struct AttachmentImportRequest {
    /// The file.
    pub attachment_id: String,
    /// Overrides the detected encoding of a text file.
    pub encoding: Option<String>,
}

impl Attachments {
    /// Indexes the very text that reading the attachment gives, so that lines and receipts agree between the two.
    pub fn add_to_knowledge(&self, request: &AttachmentImportRequest, call: &Call) -> Result<KbAddResult> {
        let file = self.locate(&request.attachment_id, None, call)?;
        let (source, name) = (file.attachment.source(), file.attachment.name.clone());
        let Some(text) = self.texts.open(&file, request.encoding.as_deref(), call)? else {
            let kind = file_type(&file)?.label;
            return Err(UNSUPPORTED_FORMAT.error(format!("{name:?} ({kind}) has no text to index.")));
        };
        // The path is only an id, so the title is what tells the user which file a hit is from.
        let title = Some(name.clone());
        let document = Document { title, text: text.slice(0..text.index.bytes)?.text, ..text.index.document };
        let entry = Entry { source, kind: KbKind::Doc, name, document, saved_at: None };
        Ok(KbAddResult::of(vec![self.knowledge.put(entry, call)?]))
    }
}
