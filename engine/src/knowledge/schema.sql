CREATE TABLE state (
    revision INTEGER NOT NULL,  -- rises with every change to a document
    analyser INTEGER NOT NULL,  -- the version that made the index; 0 while there is none
    next_chunk INTEGER NOT NULL -- chunk numbers are never used twice in one index
);
INSERT INTO state VALUES (0, 0, 1);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE, -- a file's real path, or url:…, experience:…, attachment:…, session:…
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    sha256 BLOB NOT NULL,        -- of the text
    bytes INTEGER NOT NULL,      -- of the text, in UTF-8
    lines INTEGER NOT NULL,
    chunk_count INTEGER NOT NULL,
    chunking INTEGER NOT NULL,   -- size * 65536 + overlap
    stamp INTEGER,               -- files only: a digest of size and times when it was read
    encoding TEXT,               -- only if the user named one
    updated_at INTEGER NOT NULL, -- milliseconds since the Unix epoch, as all times are
    removed_at INTEGER,          -- what is not a file is kept after its removal, so that it can be restored
    details TEXT NOT NULL,       -- JSON: all that the reader gave but the text
    chunks BLOB NOT NULL         -- start byte, end byte and start line of each, as little-endian 32-bit numbers
);
CREATE INDEX documents_by_age ON documents (updated_at);

-- A text in pieces of 16 KiB, each one zstd frame. The id is document * 65536 + the piece's number.
CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- Every text that an experience has had. The latest is the current one.
CREATE TABLE experience_texts (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    version INTEGER NOT NULL,
    problem TEXT NOT NULL,
    solution TEXT NOT NULL,
    tags TEXT NOT NULL, -- a JSON array
    source TEXT,
    saved_at INTEGER NOT NULL,
    PRIMARY KEY (document, version)
) WITHOUT ROWID;

-- The files and folders that the user imported, which are followed on the disk.
CREATE TABLE roots (
    path TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    recursive INTEGER NOT NULL,
    encoding TEXT,
    complete INTEGER NOT NULL -- 0 while the first import runs, or if it was killed
) WITHOUT ROWID;

-- The files and folders that the user removed, which no import of a folder above them brings back.
CREATE TABLE removals (path TEXT PRIMARY KEY, workspace TEXT NOT NULL) WITHOUT ROWID;
