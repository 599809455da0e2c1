CREATE TABLE runs (
    id                TEXT PRIMARY KEY,
    project_id        TEXT NOT NULL REFERENCES projects,
    root_thread       TEXT NOT NULL,
    title             TEXT NOT NULL,
    state             TEXT NOT NULL,
    started           INTEGER NOT NULL,
    needs_input_count INTEGER NOT NULL,
    failure           TEXT,
    visibility        TEXT NOT NULL,
    -- The member of a private run, or the project of a shared one.
    audience          TEXT NOT NULL,
    executor          TEXT NOT NULL,
    lease_seconds     INTEGER,
    unattended        INTEGER NOT NULL,
    task_id           TEXT,
    agent_id          TEXT,
    agent_name        TEXT,
    created_by        TEXT NOT NULL REFERENCES users,
    created_at        INTEGER NOT NULL,
    updated_at        INTEGER NOT NULL
) STRICT;
CREATE INDEX runs_on_flow ON runs (project_id, audience, state, updated_at, id);

CREATE TABLE threads (
    number      INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    owner_id    TEXT NOT NULL REFERENCES users,
    title       TEXT,
    agent_id    TEXT,
    agent_name  TEXT,
    document_id TEXT,
    context     TEXT NOT NULL,
    -- When a person last posted to it.
    used_at     INTEGER,
    -- Its row stays, because its run and gates refer to it.
    deleted     INTEGER NOT NULL DEFAULT 0,
    project_id  TEXT REFERENCES projects,
    run_id      TEXT REFERENCES runs
) STRICT;
CREATE INDEX threads_by_owner ON threads (owner_id, document_id);
CREATE INDEX threads_by_use ON threads (owner_id, used_at, id);
CREATE INDEX threads_by_run ON threads (run_id);

CREATE TABLE turns (
    number    INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL REFERENCES threads (id),
    -- The member whose message began the turn, and whose access its tools use.
    user_id   TEXT NOT NULL REFERENCES users,
    -- The message came with the run's token.
    confined  INTEGER NOT NULL DEFAULT 0,
    state     TEXT NOT NULL,
    failure   TEXT
) STRICT;
CREATE INDEX turns_by_thread ON turns (thread_id);
CREATE INDEX turns_by_state ON turns (state, thread_id);

CREATE TABLE messages (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    thread_id     TEXT NOT NULL REFERENCES threads (id),
    turn_id       TEXT NOT NULL REFERENCES turns (id),
    role          TEXT NOT NULL,
    text          TEXT NOT NULL,
    author_name   TEXT,
    -- What the model call that made this message used.
    input_tokens  INTEGER,
    output_tokens INTEGER,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_thread ON messages (thread_id);

CREATE TABLE gates (
    id            TEXT PRIMARY KEY,
    project_id    TEXT NOT NULL REFERENCES projects,
    run_id        TEXT NOT NULL REFERENCES runs,
    thread_id     TEXT NOT NULL REFERENCES threads (id),
    ask           TEXT NOT NULL,
    state         TEXT NOT NULL,
    state_version INTEGER NOT NULL,
    answer        TEXT,
    answered_by   TEXT,
    remember      TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    expires_at    INTEGER
) STRICT;
CREATE INDEX gates_by_run ON gates (run_id, id);
CREATE INDEX gates_by_state ON gates (state, project_id);

CREATE TABLE dismissals (
    gate_id TEXT NOT NULL REFERENCES gates,
    user_id TEXT NOT NULL REFERENCES users,
    PRIMARY KEY (gate_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dismissals_by_user ON dismissals (user_id);

CREATE TABLE tool_calls (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    thread_id     TEXT NOT NULL REFERENCES threads (id),
    message_id    TEXT NOT NULL REFERENCES messages (id),
    model_call_id TEXT NOT NULL,
    name          TEXT NOT NULL,
    arguments     TEXT NOT NULL,
    state         TEXT NOT NULL,
    result        TEXT,
    gate_id       TEXT REFERENCES gates,
    -- While it waits at a gate, the write that the gate shows.
    held          TEXT,
    document_id   TEXT,
    -- The version of that document that the model knows after this call.
    seen          TEXT,
    revision_id   TEXT
) STRICT;
CREATE INDEX calls_by_message ON tool_calls (message_id);
CREATE INDEX calls_by_thread ON tool_calls (thread_id, state);
CREATE INDEX calls_by_document ON tool_calls (document_id, thread_id) WHERE document_id IS NOT NULL;
