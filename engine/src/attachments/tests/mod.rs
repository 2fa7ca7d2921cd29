//! A scratch store for the tests of each concern.

mod file_fix;
mod reading;
mod storage;
mod workspace;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::Caller;

struct Scratch {
    folder: TempDir,
    files: Attachments,
}

fn code_of<T>(result: Result<T>) -> String {
    result.map_or_else(|error| error.code.to_string(), |_| "ok".into())
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("workspace")).unwrap();
        Self { files: Self::open(&folder), folder }
    }

    /// Another process's view of the same home.
    fn open(folder: &TempDir) -> Attachments {
        let home = Home::new(folder.path().join("home"));
        let activity = Arc::new(Activity::new(&home));
        let receipts = Arc::new(Receipts::new(activity.clone(), Default::default()));
        let settings = AttachmentSettings {
            max_file_bytes: 8 << 20,
            max_files_per_batch: 200,
            max_batch_bytes: 64 << 20,
            read_chunk_bytes: 40_000,
            max_read_bytes: 400_000,
            read_mirror_threshold: 100,
            preferences: AttachmentPreferences::default(),
        };
        let reader = Arc::new(Reader::new(Default::default()));
        Attachments::new(&home, activity, reader, receipts, Knowledge::for_tests(&home), settings)
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn call(&self, session: &str) -> Call {
        let caller =
            Caller { session: Some(session.into()), workspace: Some(self.path("workspace")), ..Caller::default() };
        Call { caller, ..Call::default() }
    }

    fn begin(&self, session: &str, name: &str) -> String {
        let file = AnnouncedFile { name: name.into(), size: 0 };
        let request = UploadRequest { file, attachment_id: None, message: None, adopted: None };
        self.files.begin_upload(&request, &self.call(session)).unwrap()
    }

    fn upload(&self, session: &str, name: &str, bytes: impl AsRef<[u8]>) -> Attachment {
        let id = self.begin(session, name);
        self.files.write_upload(&id, &[bytes]).unwrap();
        self.files.finish_upload(&id).unwrap()
    }

    /// Uploads a file and sends it with a message of its own.
    fn send(&self, session: &str, name: &str, bytes: impl AsRef<[u8]>) -> Attachment {
        let file = self.upload(session, name, bytes);
        self.files.tie(&file.attachment_id, &self.call(session)).unwrap();
        self.files.mark_sent(&file.attachment_id, &self.call(session)).unwrap();
        file
    }

    fn bytes(&self, session: &str, reference: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.files.locate(reference, None, &self.call(session))?.path).unwrap())
    }

    /// Reads in session `s`.
    fn read(&self, file: &Attachment, request: AttachmentReadRequest) -> Result<AttachmentPage> {
        self.files
            .read(&AttachmentReadRequest { attachment_id: file.attachment_id.clone(), ..request }, &self.call("s"))
    }
}
