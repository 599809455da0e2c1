-- Ids are UUIDs as text, and times are milliseconds since the Unix epoch.

CREATE TABLE projects (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    personal INTEGER NOT NULL
) STRICT;

CREATE TABLE users (
    id                  TEXT PRIMARY KEY,
    name                TEXT NOT NULL,
    folded_name         TEXT NOT NULL UNIQUE,
    admin               INTEGER NOT NULL,
    password_hash       TEXT,
    personal_project_id TEXT NOT NULL REFERENCES projects
) STRICT;

CREATE TABLE memberships (
    user_id    TEXT NOT NULL REFERENCES users,
    project_id TEXT NOT NULL REFERENCES projects,
    role       TEXT NOT NULL,
    PRIMARY KEY (user_id, project_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memberships_by_project ON memberships (project_id);

CREATE TABLE tokens (
    id          TEXT PRIMARY KEY,
    secret_hash TEXT NOT NULL UNIQUE,
    user_id     TEXT NOT NULL REFERENCES users,
    kind        TEXT NOT NULL,
    -- The one run that a run's token is good for.
    run_id      TEXT,
    name        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user_id);

CREATE TABLE links (
    secret_hash TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    user_id     TEXT REFERENCES users,
    admin       INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE models (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    api        TEXT NOT NULL,
    url        TEXT NOT NULL,
    sealed_key BLOB
) STRICT;

-- The first result of each request that carried an Idempotency-Key.
CREATE TABLE receipts (
    user_id     TEXT NOT NULL REFERENCES users,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    result      TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (user_id, key)
) STRICT;
CREATE INDEX receipts_by_age ON receipts (created_at);

CREATE TABLE topics (
    topic TEXT PRIMARY KEY,
    head  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    topic      TEXT NOT NULL,
    number     INTEGER NOT NULL,
    -- The number of the topic's event before this one, or 0.
    previous   INTEGER NOT NULL,
    audience   TEXT,
    event      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (topic, number)
) STRICT;
CREATE INDEX events_by_age ON events (created_at);
