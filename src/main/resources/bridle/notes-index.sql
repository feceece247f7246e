-- The notes index: a SQLite file of its own for each notes folder.

-- The text of each note of each kept version, once.
CREATE TABLE texts (hash TEXT PRIMARY KEY, body TEXT NOT NULL);

-- The folder as it was last seen. A file whose stamp is unchanged is not read again.
CREATE TABLE files (source TEXT PRIMARY KEY, stamp TEXT, hash TEXT NOT NULL);

-- "used" orders the versions by when each was last current or pinned.
CREATE TABLE versions (id TEXT PRIMARY KEY, created_at INTEGER NOT NULL, used INTEGER NOT NULL);

CREATE TABLE version_files (
    version TEXT NOT NULL,
    source  TEXT NOT NULL,
    hash    TEXT NOT NULL,
    PRIMARY KEY (version, source)
) WITHOUT ROWID;

-- The tables below hold one version at a time, so that BM25's statistics are those of that version alone.
CREATE TABLE indexed (source TEXT PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE passages (
    number  INTEGER PRIMARY KEY,
    id      TEXT NOT NULL,
    source  TEXT NOT NULL,
    heading TEXT NOT NULL,
    body    TEXT NOT NULL
);
CREATE INDEX passages_by_source ON passages (source);

CREATE VIRTUAL TABLE terms USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');

PRAGMA user_version = 1;
