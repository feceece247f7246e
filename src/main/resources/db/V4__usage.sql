-- What each user has spent on their latest day, in UTC days since 1970. The row is also the user's lock.
CREATE TABLE user_usage (
    user_name TEXT PRIMARY KEY,
    epoch_day BIGINT           NOT NULL,
    tokens    BIGINT           NOT NULL,
    cost      DOUBLE PRECISION NOT NULL
);

-- A prompt that was admitted and is not yet committed. The claim lapses when its session moves past last_seq.
CREATE TABLE run_claims (
    user_name  TEXT   NOT NULL,
    session_id TEXT   NOT NULL,
    last_seq   BIGINT NOT NULL,
    claimed_at BIGINT NOT NULL
);
CREATE INDEX run_claims_by_user ON run_claims (user_name);

-- The session behind an AG-UI thread, whose id the client chooses.
CREATE TABLE agui_threads (
    user_name  TEXT NOT NULL,
    thread_id  TEXT NOT NULL,
    session_id TEXT NOT NULL UNIQUE REFERENCES sessions (id) ON DELETE CASCADE,
    PRIMARY KEY (user_name, thread_id)
);
