CREATE TABLE deals (
    id          STRING PRIMARY KEY,
    project_id  STRING NOT NULL REFERENCES projects,
    name        STRING NOT NULL,
    playbook_id STRING,
    stage       STRING,
    contacts    STRING NOT NULL,
    fields      STRING NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL
);
CREATE INDEX deals_by_project ON deals (project_id, id);
CREATE INDEX deals_by_playbook ON deals (playbook_id);

ALTER TABLE threads ADD COLUMN deal_id STRING;
CREATE INDEX threads_by_deal ON threads (owner_id, deal_id) WHERE deal_id IS NOT NULL;

CREATE TABLE activities (
    id           STRING PRIMARY KEY,
    deal_id      STRING NOT NULL REFERENCES deals ON DELETE CASCADE,
    kind         STRING NOT NULL,
    title        STRING,
    participants STRING NOT NULL,
    thread_id    STRING NOT NULL,
    thread_key   STRING,
    external_id  STRING,
    occurred_at  BIGINT NOT NULL,
    added_by     STRING NOT NULL,
    text         STRING NOT NULL
);
CREATE INDEX activities_by_time ON activities (deal_id, occurred_at, id);
CREATE INDEX activities_by_thread ON activities (thread_id, occurred_at, id);
CREATE INDEX activities_by_thread_key ON activities (deal_id, kind, thread_key);
CREATE UNIQUE INDEX activities_by_external_id ON activities (deal_id, kind, external_id);

CREATE TABLE calendars (
    id            STRING PRIMARY KEY,
    project_id    STRING NOT NULL REFERENCES projects,
    user_id       STRING NOT NULL REFERENCES users,
    calendar      STRING NOT NULL,
    time_zone     STRING,
    due_at        BIGINT NOT NULL,
    occurrences   STRING NOT NULL,
    sealed_source BYTEA NOT NULL
);
CREATE INDEX calendars_by_project ON calendars (project_id);
CREATE INDEX calendars_by_time ON calendars (due_at);

CREATE TABLE meetings (
    id        STRING PRIMARY KEY,
    deal_id   STRING NOT NULL REFERENCES deals ON DELETE CASCADE,
    key       STRING NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at   BIGINT NOT NULL,
    details   STRING NOT NULL,
    UNIQUE (deal_id, key)
);
