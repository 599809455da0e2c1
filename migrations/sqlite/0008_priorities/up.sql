-- A member's private bookmark for a run that they started. All else about it is the run's.
CREATE TABLE conversations (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users,
    project_id TEXT NOT NULL REFERENCES projects,
    run_id     TEXT NOT NULL UNIQUE REFERENCES runs,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_user ON conversations (user_id, id);

CREATE TABLE priorities (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users,
    position   INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    outcome    TEXT NOT NULL,
    notes      TEXT NOT NULL,
    state      TEXT NOT NULL,
    checklist  TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX priorities_in_order ON priorities (user_id, position);

-- Counts the changes to which Priorities a member has, and in what order.
CREATE TABLE priority_orders (
    user_id  TEXT PRIMARY KEY REFERENCES users,
    revision INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE priority_links (
    priority_id TEXT NOT NULL REFERENCES priorities ON DELETE CASCADE,
    id          TEXT NOT NULL,
    project_id  TEXT NOT NULL REFERENCES projects,
    target      TEXT NOT NULL,
    -- The same for two links that name the same thing.
    target_key  TEXT NOT NULL,
    -- The run that the target is or lies in, until its chat is deleted.
    run_id      TEXT REFERENCES runs,
    PRIMARY KEY (priority_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX priority_links_by_run ON priority_links (run_id);
