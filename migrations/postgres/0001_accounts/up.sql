-- Each migration here is the twin of one in ../sqlite, where the columns are explained.

-- Text that sorts by its bytes, as SQLite's does. Ranges of paths and cursors rely on that.
CREATE DOMAIN STRING AS text COLLATE "C";

-- SQLite's function of this name, for an array of strings.
CREATE FUNCTION json_each(strings text) RETURNS TABLE (value text) IMMUTABLE BEGIN ATOMIC
    SELECT json_array_elements_text(replace(strings, '\u0000', '\u0001')::json);
END;

CREATE TABLE projects (
    id       STRING PRIMARY KEY,
    name     STRING NOT NULL,
    personal BOOLEAN NOT NULL
);

CREATE TABLE users (
    id                  STRING PRIMARY KEY,
    name                STRING NOT NULL,
    folded_name         STRING NOT NULL UNIQUE,
    admin               BOOLEAN NOT NULL,
    password_hash       STRING,
    personal_project_id STRING NOT NULL REFERENCES projects
);

CREATE TABLE memberships (
    user_id    STRING NOT NULL REFERENCES users,
    project_id STRING NOT NULL REFERENCES projects,
    role       STRING NOT NULL,
    PRIMARY KEY (user_id, project_id)
);
CREATE INDEX memberships_by_project ON memberships (project_id);

CREATE TABLE tokens (
    id          STRING PRIMARY KEY,
    secret_hash STRING NOT NULL UNIQUE,
    user_id     STRING NOT NULL REFERENCES users,
    kind        STRING NOT NULL,
    run_id      STRING,
    name        STRING NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT
);
CREATE INDEX tokens_by_user ON tokens (user_id);

CREATE TABLE links (
    secret_hash STRING PRIMARY KEY,
    kind        STRING NOT NULL,
    user_id     STRING REFERENCES users,
    admin       BOOLEAN NOT NULL,
    expires_at  BIGINT NOT NULL
);

CREATE TABLE settings (
    name  STRING PRIMARY KEY,
    value STRING NOT NULL
);

CREATE TABLE models (
    id         STRING PRIMARY KEY,
    name       STRING NOT NULL,
    api        STRING NOT NULL,
    url        STRING NOT NULL,
    sealed_key BYTEA
);

CREATE TABLE receipts (
    user_id     STRING NOT NULL REFERENCES users,
    key         STRING NOT NULL,
    fingerprint STRING NOT NULL,
    result      STRING NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (user_id, key)
);
CREATE INDEX receipts_by_age ON receipts (created_at);

CREATE TABLE topics (
    topic STRING PRIMARY KEY,
    head  BIGINT NOT NULL
);

CREATE TABLE events (
    topic      STRING NOT NULL,
    number     BIGINT NOT NULL,
    previous   BIGINT NOT NULL,
    audience   STRING,
    event      STRING NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (topic, number)
);
CREATE INDEX events_by_age ON events (created_at);
