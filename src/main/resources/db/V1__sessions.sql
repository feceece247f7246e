-- Times are epoch milliseconds. Every script is written in the SQL that SQLite and PostgreSQL share.

-- A process that may own runs. Its leases last as long as its row is fresh.
CREATE TABLE nodes (
    id      TEXT PRIMARY KEY,
    kind    TEXT   NOT NULL,
    seen_at BIGINT NOT NULL
);

-- All but the settings of a session can be derived from its events.
CREATE TABLE sessions (
    id          TEXT PRIMARY KEY,
    user_name   TEXT    NOT NULL,
    kind        TEXT    NOT NULL,
    title       TEXT,
    agent       TEXT    NOT NULL,
    model       TEXT,
    max_turns   INTEGER,
    workspace   TEXT,
    created_at  BIGINT  NOT NULL,
    updated_at  BIGINT  NOT NULL,
    last_seq    BIGINT  NOT NULL DEFAULT 0,
    status      TEXT    NOT NULL DEFAULT 'idle',
    phase       TEXT,
    phase_since BIGINT,
    wake_at     BIGINT,
    owner       TEXT,
    fence       BIGINT  NOT NULL DEFAULT 0,
    recoveries  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_user ON sessions (user_name, created_at, id);
CREATE INDEX sessions_by_change ON sessions (updated_at);
CREATE INDEX sessions_at_work ON sessions (status) WHERE status <> 'idle';

-- "words" is what a person said or was answered, in lower case, for search.
CREATE TABLE events (
    session_id TEXT   NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    body       TEXT   NOT NULL,
    words      TEXT,
    PRIMARY KEY (session_id, seq)
);

CREATE TABLE runs (
    id          TEXT PRIMARY KEY,
    session_id  TEXT   NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    trace_id    TEXT   NOT NULL,
    model       TEXT   NOT NULL,
    start_seq   BIGINT NOT NULL,
    end_seq     BIGINT,
    started_at  BIGINT NOT NULL,
    ended_at    BIGINT,
    stop_reason TEXT
);
CREATE INDEX runs_by_session ON runs (session_id, start_seq);
CREATE INDEX runs_by_start ON runs (started_at, id);

-- Context parts and tool specs, once each, as JSON strings.
CREATE TABLE texts (
    hash TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE session_texts (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    hash       TEXT NOT NULL REFERENCES texts (hash),
    PRIMARY KEY (session_id, hash)
);
CREATE INDEX session_texts_by_hash ON session_texts (hash);
