-- The files under objects/. A row is added after its file is on the disk, and deleted before the file is.
CREATE TABLE objects (
    sha256 TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    used_at INTEGER NOT NULL
) WITHOUT ROWID;

-- One row per upload. It outlives its object, so that an old message keeps the names of its files.
CREATE TABLE attachments (
    id TEXT PRIMARY KEY,
    session TEXT, -- NULL for imported bytes that no record explained
    message TEXT, -- NULL on the rail, and for an imported file whose message is unknown
    state TEXT NOT NULL, -- 'rail', 'queued' or 'sent'
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX attachments_by_session ON attachments (session, message);
CREATE INDEX attachments_by_object ON attachments (sha256);

-- What the settings page has saved, and how far imports have got. Values are JSON.
CREATE TABLE attachment_notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
