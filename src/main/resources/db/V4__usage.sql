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
