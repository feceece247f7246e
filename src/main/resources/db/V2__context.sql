-- What a user asked to be remembered. The id follows from the text, so a note is kept once.
CREATE TABLE memories (
    user_name  TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    ordinal    BIGINT NOT NULL,
    body       TEXT   NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (user_name, id)
);

-- Each wording that an agent's prompt has had.
CREATE TABLE prompt_versions (
    id           TEXT PRIMARY KEY,
    name         TEXT   NOT NULL,
    content_hash TEXT   NOT NULL,
    body         TEXT   NOT NULL,
    created_at   BIGINT NOT NULL
);
