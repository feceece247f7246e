-- One run of a suite. Its process touches seen_at while it works; a stale "running" row was interrupted.
CREATE TABLE eval_runs (
    id         TEXT PRIMARY KEY,
    suite      TEXT    NOT NULL,
    status     TEXT    NOT NULL,
    model      TEXT,
    agent      TEXT,
    repeats    INTEGER NOT NULL,
    total      INTEGER NOT NULL,
    started_at BIGINT  NOT NULL,
    seen_at    BIGINT  NOT NULL,
    ended_at   BIGINT
);
CREATE INDEX eval_runs_by_start ON eval_runs (started_at, id);

-- "body" is the whole result as JSON; the other columns repeat what lists and sums need.
CREATE TABLE eval_results (
    eval_run_id TEXT    NOT NULL REFERENCES eval_runs (id) ON DELETE CASCADE,
    place       INTEGER NOT NULL,
    case_id     TEXT    NOT NULL,
    category    TEXT    NOT NULL,
    passed      INTEGER NOT NULL,
    tokens      BIGINT  NOT NULL,
    body        TEXT    NOT NULL,
    PRIMARY KEY (eval_run_id, place)
);
