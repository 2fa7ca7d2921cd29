-- All of this can be rebuilt from the documents.
DROP TABLE IF EXISTS term_list;
DROP TABLE IF EXISTS terms;
DROP TABLE IF EXISTS placements;
DROP TABLE IF EXISTS words;

-- A chunk has one row for each class of term counts, so that a term's list of row ids also holds its counts.
CREATE VIRTUAL TABLE terms USING fts5 (
    body, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_+#'"
);
INSERT INTO terms (terms, rank) VALUES ('hashsize', 33554432), ('automerge', 8), ('usermerge', 16), ('crisismerge', 32);
CREATE VIRTUAL TABLE term_list USING fts5vocab (terms, row);

-- A document's chunks are numbered from first_chunk on. lengths holds a little-endian 16-bit number for each.
CREATE TABLE placements (
    first_chunk INTEGER PRIMARY KEY,
    document INTEGER NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    lengths BLOB NOT NULL
);

-- The alphabetic terms, to guess from when a query has a word that no document has.
CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;
