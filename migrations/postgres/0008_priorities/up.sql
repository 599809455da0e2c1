CREATE TABLE conversations (
    id         STRING PRIMARY KEY,
    user_id    STRING NOT NULL REFERENCES users,
    project_id STRING NOT NULL REFERENCES projects,
    run_id     STRING NOT NULL UNIQUE REFERENCES runs,
    created_at BIGINT NOT NULL
);
CREATE INDEX conversations_by_user ON conversations (user_id, id);

CREATE TABLE priorities (
    id         STRING PRIMARY KEY,
    user_id    STRING NOT NULL REFERENCES users,
    position   BIGINT NOT NULL,
    revision   BIGINT NOT NULL,
    outcome    STRING NOT NULL,
    notes      STRING NOT NULL,
    state      STRING NOT NULL,
    checklist  STRING NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX priorities_in_order ON priorities (user_id, position);

CREATE TABLE priority_orders (
    user_id  STRING PRIMARY KEY REFERENCES users,
    revision BIGINT NOT NULL
);

CREATE TABLE priority_links (
    priority_id STRING NOT NULL REFERENCES priorities ON DELETE CASCADE,
    id          STRING NOT NULL,
    project_id  STRING NOT NULL REFERENCES projects,
    target      STRING NOT NULL,
    target_key  STRING NOT NULL,
    run_id      STRING REFERENCES runs,
    PRIMARY KEY (priority_id, id)
);
CREATE INDEX priority_links_by_run ON priority_links (run_id);
