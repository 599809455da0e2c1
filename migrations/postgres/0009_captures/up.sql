CREATE TABLE captures (
    id         STRING PRIMARY KEY,
    project_id STRING NOT NULL REFERENCES projects,
    run_id     STRING NOT NULL REFERENCES runs,
    thread_id  STRING NOT NULL REFERENCES threads (id),
    branch     STRING,
    file_count BIGINT NOT NULL,
    saved_at   BIGINT
);
CREATE INDEX captures_by_run ON captures (run_id, id);
CREATE INDEX captures_by_thread ON captures (thread_id, saved_at);

CREATE TABLE capture_files (
    capture_id STRING NOT NULL REFERENCES captures ON DELETE CASCADE,
    path       STRING NOT NULL,
    file       STRING NOT NULL,
    scope      STRING,
    bytes      BYTEA NOT NULL,
    PRIMARY KEY (capture_id, path)
);

CREATE TABLE repositories (
    id           STRING PRIMARY KEY,
    project_id   STRING NOT NULL REFERENCES projects,
    key          STRING NOT NULL,
    repository   STRING NOT NULL,
    user_id      STRING NOT NULL REFERENCES users,
    api_url      STRING NOT NULL,
    sealed_token BYTEA NOT NULL,
    quota        STRING NOT NULL,
    paused_until BIGINT,
    UNIQUE (project_id, key)
);
CREATE INDEX repositories_by_quota ON repositories (quota);

CREATE TABLE repository_syncs (
    repository_id STRING NOT NULL REFERENCES repositories ON DELETE CASCADE,
    kind          STRING NOT NULL,
    due_at        BIGINT NOT NULL,
    progress      STRING NOT NULL,
    PRIMARY KEY (repository_id, kind)
);
CREATE INDEX syncs_by_time ON repository_syncs (due_at);

CREATE TABLE records (
    project_id    STRING NOT NULL REFERENCES projects,
    kind          STRING NOT NULL,
    key           STRING NOT NULL,
    audience      STRING NOT NULL,
    repository_id STRING REFERENCES repositories ON DELETE CASCADE,
    run_id        STRING,
    state         STRING NOT NULL,
    updated_at    BIGINT NOT NULL,
    seen_at       BIGINT NOT NULL,
    words         STRING NOT NULL,
    record        STRING NOT NULL,
    PRIMARY KEY (project_id, kind, key, audience)
);
CREATE INDEX records_by_time ON records (project_id, kind, updated_at, key);
CREATE INDEX records_by_run ON records (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX records_by_source ON records (repository_id, project_id, seen_at);

ALTER TABLE runs ADD COLUMN pull_request STRING;
