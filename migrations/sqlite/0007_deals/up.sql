CREATE TABLE deals (
    id          TEXT PRIMARY KEY,
    project_id  TEXT NOT NULL REFERENCES projects,
    name        TEXT NOT NULL,
    -- A document's id. The deal outlives it.
    playbook_id TEXT,
    stage       TEXT,
    contacts    TEXT NOT NULL,
    fields      TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX deals_by_project ON deals (project_id, id);
CREATE INDEX deals_by_playbook ON deals (playbook_id);

ALTER TABLE threads ADD COLUMN deal_id TEXT;
CREATE INDEX threads_by_deal ON threads (owner_id, deal_id) WHERE deal_id IS NOT NULL;

CREATE TABLE activities (
    id           TEXT PRIMARY KEY,
    deal_id      TEXT NOT NULL REFERENCES deals ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    title        TEXT,
    participants TEXT NOT NULL,
    thread_id    TEXT NOT NULL,
    -- What the channel calls the thread and the message.
    thread_key   TEXT,
    external_id  TEXT,
    occurred_at  INTEGER NOT NULL,
    added_by     TEXT NOT NULL,
    -- Last, so that the rest is read without it.
    text         TEXT NOT NULL
) STRICT;
CREATE INDEX activities_by_time ON activities (deal_id, occurred_at, id);
CREATE INDEX activities_by_thread ON activities (thread_id, occurred_at, id);
CREATE INDEX activities_by_thread_key ON activities (deal_id, kind, thread_key);
CREATE UNIQUE INDEX activities_by_external_id ON activities (deal_id, kind, external_id);

CREATE TABLE calendars (
    id            TEXT PRIMARY KEY,
    project_id    TEXT NOT NULL REFERENCES projects,
    user_id       TEXT NOT NULL REFERENCES users,
    calendar      TEXT NOT NULL,
    time_zone     TEXT,
    due_at        INTEGER NOT NULL,
    -- All its upcoming events, so that a new deal finds its meetings without a download.
    occurrences   TEXT NOT NULL,
    -- Its URL, or the file.
    sealed_source BLOB NOT NULL
) STRICT;
CREATE INDEX calendars_by_project ON calendars (project_id);
CREATE INDEX calendars_by_time ON calendars (due_at);

-- The occurrences that belong to a deal.
CREATE TABLE meetings (
    id        TEXT PRIMARY KEY,
    deal_id   TEXT NOT NULL REFERENCES deals ON DELETE CASCADE,
    key       TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    ends_at   INTEGER NOT NULL,
    details   TEXT NOT NULL,
    UNIQUE (deal_id, key)
) STRICT;
