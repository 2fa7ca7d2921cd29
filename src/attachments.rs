//! Attachments: uploads, their ties to messages, reading and upkeep.

use napi::bindgen_prelude::Buffer;
use napi_derive::napi;
use sourcebook_engine::attachments::*;
use sourcebook_engine::knowledge::KbAddResult;

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

#[napi]
impl Store {
    /// Holds places on the session's rail for a batch of files, or refuses it whole. Gives their ids.
    #[napi(catch_unwind)]
    pub fn announce_uploads(&self, files: Json<Vec<AnnouncedFile>>, call: &Call) -> Reply<Vec<String>> {
        self.blocking(call, move |engine, call| engine.attachments.announce(&files.0, call))
    }

    /// Opens an upload and gives its id. It must end with `finishUpload` or `abandonUpload`.
    #[napi(catch_unwind)]
    pub fn begin_upload(&self, request: Json<UploadRequest>, call: &Call) -> Reply<String> {
        self.blocking(call, move |engine, call| engine.attachments.begin_upload(&request.0, call))
    }

    /// Appends bytes to an upload. Await each write before the next, and leave its buffers unchanged until then.
    #[napi(catch_unwind)]
    pub fn write_upload(&self, id: String, chunks: Vec<Buffer>, call: &Call) -> Reply<()> {
        self.blocking(call, move |engine, _| engine.attachments.write_upload(&id, &chunks))
    }

    /// Stores an upload. When this settles, its bytes and its record are on the disk.
    #[napi(catch_unwind)]
    pub fn finish_upload(&self, id: String, call: &Call) -> Reply<Attachment> {
        self.blocking(call, move |engine, _| engine.attachments.finish_upload(&id))
    }

    /// Ends an upload that failed.
    #[napi(catch_unwind)]
    pub fn abandon_upload(&self, id: String, reason: String, call: &Call) -> Reply<()> {
        self.blocking(call, move |engine, _| {
            engine.attachments.abandon_upload(&id, &reason);
            Ok(())
        })
    }

    /// Takes a file off the session's rail, or stops its upload.
    #[napi(catch_unwind)]
    pub fn withdraw_attachment(&self, id: String, call: &Call) -> Reply<()> {
        self.blocking(call, move |engine, call| engine.attachments.withdraw(&id, call))
    }

    /// The session's files that the model has not been told of.
    #[napi(catch_unwind)]
    pub fn unsent_attachments(&self, call: &Call) -> Reply<Unsent> {
        self.blocking(call, |engine, call| engine.attachments.unsent(call))
    }

    /// The files that were sent in the session and its ancestors.
    #[napi(catch_unwind)]
    pub fn sent_attachments(&self, call: &Call) -> Reply<Vec<Attachment>> {
        self.blocking(call, |engine, call| engine.attachments.sent(call))
    }

    /// Gives a message the session's rail. Says how many files that was.
    #[napi(catch_unwind)]
    pub fn tie_attachments(&self, message: String, call: &Call) -> Reply<u32> {
        self.blocking(call, move |engine, call| engine.attachments.tie(&message, call))
    }

    /// Returns a queued message's files to the rail. Says how many that was.
    #[napi(catch_unwind)]
    pub fn untie_attachments(&self, message: String, call: &Call) -> Reply<u32> {
        self.blocking(call, move |engine, call| engine.attachments.untie(|queued| queued == message, call))
    }

    /// Returns to the rail the files of every queued message but those that still wait. Says how many that was.
    #[napi(catch_unwind)]
    pub fn untie_attachments_except(&self, waiting: Vec<String>, call: &Call) -> Reply<u32> {
        self.blocking(call, move |engine, call| {
            engine.attachments.untie(|queued| waiting.iter().all(|message| message != queued), call)
        })
    }

    /// Waits for the uploads that go with a message, and gives its files.
    #[napi(catch_unwind)]
    pub fn collect_attachments(&self, message: String, call: &Call) -> Reply<Delivery> {
        self.blocking(call, move |engine, call| engine.attachments.collect(&message, call))
    }

    /// Notes that the model is being told of a message's files.
    #[napi(catch_unwind)]
    pub fn mark_attachments_sent(&self, message: String, call: &Call) -> Reply<()> {
        self.blocking(call, move |engine, call| engine.attachments.mark_sent(&message, call))
    }

    /// A file that the caller may reach, and where its bytes are. `name` picks among uploads of the same bytes.
    #[napi(catch_unwind)]
    pub fn locate_attachment(&self, id: String, name: Option<String>, call: &Call) -> Reply<StoredAttachment> {
        self.blocking(call, move |engine, call| engine.attachments.locate(&id, name.as_deref(), call))
    }

    /// What a file holds. Extracts its text if that has not been done yet.
    #[napi(catch_unwind)]
    pub fn outline_attachment(&self, id: String, call: &Call) -> Reply<AttachmentOutline> {
        self.blocking(call, move |engine, call| engine.attachments.outline(&id, call))
    }

    /// An attached picture, made smaller if it is over the limits.
    #[napi(catch_unwind)]
    pub fn attachment_picture(&self, id: String, limits: Json<PictureLimits>, call: &Call) -> Reply<Picture> {
        self.blocking(call, move |engine, call| engine.attachments.picture(&id, limits.0, call))
    }

    /// A page of a file's text, or the passages that answer a query.
    #[napi(catch_unwind)]
    pub fn read_attachment(&self, request: Json<AttachmentReadRequest>, call: &Call) -> Reply<AttachmentPage> {
        self.blocking(call, move |engine, call| engine.attachments.read(&request.0, call))
    }

    /// Puts a file's text in the knowledge base, under `attachment:<id>`.
    #[napi(catch_unwind)]
    pub fn add_attachment_to_knowledge(
        &self,
        request: Json<AttachmentImportRequest>,
        call: &Call,
    ) -> Reply<KbAddResult> {
        self.blocking(call, move |engine, call| engine.attachments.add_to_knowledge(&request.0, call))
    }

    /// Copies a file into the workspace.
    #[napi(catch_unwind)]
    pub fn place_attachment(&self, request: Json<PlaceRequest>, call: &Call) -> Reply<Placed> {
        self.blocking(call, move |engine, call| engine.attachments.place(&request.0, call))
    }

    /// The vision model and the clean-up rules in force.
    #[napi(catch_unwind)]
    pub fn attachment_preferences(&self, call: &Call) -> Reply<AttachmentPreferences> {
        self.blocking(call, |engine, _| engine.attachments.preferences())
    }

    /// Saves some of those choices, and gives all that are now in force.
    #[napi(catch_unwind)]
    pub fn save_attachment_preferences(
        &self,
        changes: Json<AttachmentPreferences>,
        call: &Call,
    ) -> Reply<AttachmentPreferences> {
        self.blocking(call, move |engine, _| engine.attachments.save_preferences(changes.0))
    }

    /// How much is stored.
    #[napi(catch_unwind)]
    pub fn attachment_totals(&self, call: &Call) -> Reply<StorageTotals> {
        self.blocking(call, |engine, _| engine.attachments.totals())
    }

    /// Cleans up now.
    #[napi(catch_unwind)]
    pub fn clean_up_attachments(&self, call: &Call) -> Reply<CleanupReport> {
        self.blocking(call, |engine, call| engine.attachments.clean_up(call))
    }

    /// Imports dsh-file-fix's store, and cleans up if that is due.
    #[napi(catch_unwind)]
    pub fn maintain_attachments(&self, call: &Call) -> Reply<Option<CleanupReport>> {
        self.blocking(call, |engine, call| engine.attachments.maintain(call))
    }
}
