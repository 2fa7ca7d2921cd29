-- Receipts. Times are epoch milliseconds. Deleting a session's row deletes all that it was shown.
CREATE TABLE receipt_sessions (
  id INTEGER PRIMARY KEY,
  -- The host's id; empty for pages fetched outside any session.
  name TEXT NOT NULL UNIQUE,
  used_at INTEGER NOT NULL
);

-- Passages and whole pages, once each.
CREATE TABLE receipt_texts (
  id INTEGER PRIMARY KEY,
  sha256 BLOB NOT NULL UNIQUE,
  zstd BLOB NOT NULL
);

-- One version of one source, as one session met it.
CREATE TABLE receipt_sources (
  id INTEGER PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES receipt_sessions ON DELETE CASCADE,
  source TEXT NOT NULL,
  origin TEXT NOT NULL,
  -- Empty when the whole text was never seen.
  document_sha256 TEXT NOT NULL,
  title TEXT,
  -- A JSON array of other names.
  aliases TEXT NOT NULL,
  first_shown_at INTEGER NOT NULL,
  UNIQUE (session, source, origin, document_sha256)
);

-- The first time that the session was shown a passage. A source with no receipt was only a title.
CREATE TABLE receipts (
  source INTEGER NOT NULL REFERENCES receipt_sources ON DELETE CASCADE,
  start_line INTEGER NOT NULL,
  text INTEGER NOT NULL,
  -- A JSON array of the anchors of the pages that the passage lies on.
  pages TEXT,
  shown_at INTEGER NOT NULL,
  PRIMARY KEY (source, start_line, text)
) WITHOUT ROWID;

CREATE TABLE kept_pages (
  session INTEGER NOT NULL REFERENCES receipt_sessions ON DELETE CASCADE,
  text INTEGER NOT NULL,
  kept_at INTEGER NOT NULL,
  PRIMARY KEY (session, text)
) WITHOUT ROWID;

-- What each research call made of each claim, in order.
CREATE TABLE research_claims (
  id INTEGER PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES receipt_sessions ON DELETE CASCADE,
  claim TEXT NOT NULL,
  resolved INTEGER NOT NULL,
  noted_at INTEGER NOT NULL
);
CREATE INDEX research_claims_by_session ON research_claims (session);
