-- What is in force of a playbook, besides its triggers.
CREATE TABLE playbooks (
    document_id TEXT PRIMARY KEY REFERENCES documents (id) ON DELETE CASCADE,
    settings    TEXT NOT NULL,
    stages      TEXT NOT NULL,
    member_id   TEXT NOT NULL REFERENCES users,
    project_id  TEXT REFERENCES projects
) STRICT;
CREATE INDEX playbooks_by_member ON playbooks (member_id, project_id);

-- The blocks in force.
CREATE TABLE triggers (
    id            TEXT PRIMARY KEY,
    playbook_id   TEXT NOT NULL REFERENCES playbooks ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    block         TEXT NOT NULL,
    -- When the scheduler must next look at it.
    due_at        INTEGER,
    -- The key of the document or folder that it watches.
    watches       TEXT,
    -- The digest of the secret in a webhook's URL, and the key that signs its calls.
    hook_digest   TEXT UNIQUE,
    sealed_secret BLOB
) STRICT;
CREATE INDEX triggers_by_playbook ON triggers (playbook_id, position);
CREATE INDEX triggers_by_time ON triggers (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX triggers_by_path ON triggers (watches) WHERE watches IS NOT NULL;

CREATE TABLE trigger_agents (
    document_id TEXT NOT NULL,
    trigger_id  TEXT NOT NULL REFERENCES triggers ON DELETE CASCADE,
    PRIMARY KEY (document_id, trigger_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX agents_by_trigger ON trigger_agents (trigger_id);

-- The deliveries and meetings that a trigger has already answered.
CREATE TABLE occasions (
    trigger_id TEXT NOT NULL REFERENCES triggers ON DELETE CASCADE,
    key        TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (trigger_id, key)
) STRICT, WITHOUT ROWID;

-- Every agent's queue of fired runs, and what became of them.
CREATE TABLE firings (
    number     INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    trigger_id TEXT,
    agent_id   TEXT NOT NULL,
    state      TEXT NOT NULL,
    -- A firing joins one that is still queued and has the same topic.
    topic      TEXT,
    brief      TEXT NOT NULL,
    -- The member of a private run, or NULL for a shared one.
    audience   TEXT,
    project_id TEXT NOT NULL,
    due_at     INTEGER NOT NULL,
    fired_at   INTEGER NOT NULL,
    started_at INTEGER,
    run_id     TEXT,
    tokens     INTEGER NOT NULL,
    skipped    TEXT
) STRICT;
CREATE INDEX firings_in_order ON firings (state, due_at);
CREATE INDEX firings_by_agent ON firings (agent_id, started_at);
CREATE UNIQUE INDEX firings_by_topic ON firings (topic) WHERE topic IS NOT NULL;
CREATE UNIQUE INDEX firings_by_run ON firings (run_id) WHERE run_id IS NOT NULL;

-- The threads that `run_agent` started.
CREATE TABLE child_threads (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id),
    parent_id TEXT NOT NULL REFERENCES threads (id),
    call_id   TEXT NOT NULL UNIQUE,
    agent_id  TEXT NOT NULL,
    run_id    TEXT NOT NULL REFERENCES runs,
    called_at INTEGER NOT NULL
) STRICT;
CREATE INDEX children_by_agent ON child_threads (agent_id, called_at);
