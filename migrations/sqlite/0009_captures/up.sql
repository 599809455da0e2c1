CREATE TABLE captures (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    run_id     TEXT NOT NULL REFERENCES runs,
    thread_id  TEXT NOT NULL REFERENCES threads (id),
    branch     TEXT,
    file_count INTEGER NOT NULL,
    -- Null while a turn is still adding to it. Nobody sees it until then.
    saved_at   INTEGER
) STRICT;
CREATE INDEX captures_by_run ON captures (run_id, id);
CREATE INDEX captures_by_thread ON captures (thread_id, saved_at);

CREATE TABLE capture_files (
    capture_id TEXT NOT NULL REFERENCES captures ON DELETE CASCADE,
    path       TEXT NOT NULL,
    -- Its entry in the manifest.
    file       TEXT NOT NULL,
    -- Where the document was when it was written. An uploaded file has none.
    scope      TEXT,
    -- Last, so that the rest is read without it.
    bytes      BLOB NOT NULL,
    PRIMARY KEY (capture_id, path)
) STRICT;

CREATE TABLE repositories (
    id           TEXT PRIMARY KEY,
    project_id   TEXT NOT NULL REFERENCES projects,
    -- owner/name, in lower case.
    key          TEXT NOT NULL,
    repository   TEXT NOT NULL,
    user_id      TEXT NOT NULL REFERENCES users,
    api_url      TEXT NOT NULL,
    sealed_token BLOB NOT NULL,
    -- A digest of the token. Repositories that share one share its rate limit.
    quota        TEXT NOT NULL,
    paused_until INTEGER,
    UNIQUE (project_id, key)
) STRICT;
CREATE INDEX repositories_by_quota ON repositories (quota);

-- How far each of a repository's two lists has been read.
CREATE TABLE repository_syncs (
    repository_id TEXT NOT NULL REFERENCES repositories ON DELETE CASCADE,
    kind          TEXT NOT NULL,
    due_at        INTEGER NOT NULL,
    progress      TEXT NOT NULL,
    PRIMARY KEY (repository_id, kind)
) STRICT;
CREATE INDEX syncs_by_time ON repository_syncs (due_at);

-- Issues and pull requests.
CREATE TABLE records (
    project_id    TEXT NOT NULL REFERENCES projects,
    kind          TEXT NOT NULL,
    -- owner/name#number, in lower case.
    key           TEXT NOT NULL,
    -- The project, or the member whose private run is all that knows of it.
    audience      TEXT NOT NULL,
    -- Where it is from: a sync, or else the run that reported it.
    repository_id TEXT REFERENCES repositories ON DELETE CASCADE,
    run_id        TEXT,
    state         TEXT NOT NULL,
    updated_at    INTEGER NOT NULL,
    -- When a sync last listed it, or a run first reported it.
    seen_at       INTEGER NOT NULL,
    -- The key and the title, in lower case.
    words         TEXT NOT NULL,
    record        TEXT NOT NULL,
    PRIMARY KEY (project_id, kind, key, audience)
) STRICT;
-- With all that a search looks at, so that it reads only the records that it returns.
CREATE INDEX records_by_time ON records (project_id, kind, updated_at, key, audience, state, words);
CREATE INDEX records_by_run ON records (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX records_by_source ON records (repository_id, project_id, seen_at);

ALTER TABLE runs ADD COLUMN pull_request TEXT;
