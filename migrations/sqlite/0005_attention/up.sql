-- When a run must next be looked at: a gate expires, its lease ends, or it has idled too long.
CREATE TABLE deadlines (
    run_id        TEXT PRIMARY KEY REFERENCES runs,
    due_at        INTEGER NOT NULL,
    lease_ends_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX deadlines_by_time ON deadlines (due_at);

-- The items in a member's bell that are not gates.
CREATE TABLE notices (
    user_id      TEXT NOT NULL REFERENCES users,
    -- A task, or an agent whose runs went wrong. A bell has one item for each.
    subject      TEXT NOT NULL,
    id           TEXT NOT NULL,
    project_id   TEXT NOT NULL REFERENCES projects,
    -- The task or the run that the item names.
    about        TEXT NOT NULL,
    notification TEXT NOT NULL,
    PRIMARY KEY (user_id, subject)
) STRICT;
CREATE INDEX notices_about ON notices (about);

-- The runs that an agent's notice stands for, in the order that they went wrong.
CREATE TABLE troubles (
    number  INTEGER PRIMARY KEY,
    user_id TEXT NOT NULL,
    subject TEXT NOT NULL,
    run_id  TEXT NOT NULL REFERENCES runs
) STRICT;
CREATE INDEX troubles_by_notice ON troubles (user_id, subject);
CREATE INDEX troubles_by_run ON troubles (run_id);

CREATE TABLE webhooks (
    id            TEXT PRIMARY KEY,
    user_id       TEXT NOT NULL REFERENCES users,
    origin        TEXT NOT NULL,
    sealed_url    BLOB NOT NULL,
    sealed_secret BLOB NOT NULL,
    last_call     TEXT,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX webhooks_by_user ON webhooks (user_id);

-- The outbox: webhook calls that have yet to succeed.
CREATE TABLE deliveries (
    id           TEXT PRIMARY KEY,
    webhook_id   TEXT NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    notification TEXT NOT NULL,
    attempts     INTEGER NOT NULL,
    due_at       INTEGER NOT NULL
) STRICT;
CREATE INDEX deliveries_by_time ON deliveries (due_at);

CREATE TABLE tasks (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    parent_id  TEXT REFERENCES tasks,
    title      TEXT NOT NULL,
    notes      TEXT NOT NULL,
    -- The Board's column, which is a reserved word here.
    lane       TEXT NOT NULL,
    position   INTEGER NOT NULL,
    added_by   TEXT NOT NULL,
    run_id     TEXT REFERENCES runs,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tasks_by_project ON tasks (project_id, parent_id, lane, position);
CREATE INDEX tasks_by_parent ON tasks (parent_id) WHERE parent_id IS NOT NULL;
