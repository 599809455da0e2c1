-- The members who may change an organisation agent or playbook, its publisher included.
CREATE TABLE editors (
    user_id     TEXT NOT NULL REFERENCES users,
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (user_id, document_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX editors_by_document ON editors (document_id);

-- The documents that an agent has written outside its folders. History is thinned, and this is not.
CREATE TABLE agent_edits (
    agent_id    TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (agent_id, document_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_edits_by_document ON agent_edits (document_id);

-- Folders in which an agent writes without asking.
CREATE TABLE approvals (
    id          TEXT PRIMARY KEY,
    agent_id    TEXT NOT NULL,
    -- The own scope of the runs that it covers: a member's, or a project's.
    home        TEXT NOT NULL,
    folder      TEXT NOT NULL,
    folder_key  TEXT NOT NULL,
    approved_by TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    UNIQUE (agent_id, home, folder_key)
) STRICT;

CREATE TABLE model_aliases (
    alias    TEXT PRIMARY KEY,
    -- No reference, since the command line's model has no row.
    model_id TEXT NOT NULL
) STRICT, WITHOUT ROWID;

ALTER TABLE models ADD COLUMN context_tokens INTEGER;

CREATE INDEX runs_by_agent ON runs (agent_id, created_at) WHERE agent_id IS NOT NULL;

-- What a model is given in place of a long thread's first messages.
CREATE TABLE summaries (
    thread_id     TEXT PRIMARY KEY REFERENCES threads (id),
    until         TEXT NOT NULL,
    text          TEXT NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL
) STRICT;

CREATE VIRTUAL TABLE message_search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE title_search USING fts5 (title, tokenize = 'unicode61 remove_diacritics 2');

CREATE TRIGGER search_learns_messages AFTER INSERT ON messages BEGIN
    INSERT INTO message_search (rowid, text) VALUES (new.number, new.text);
END;

CREATE TRIGGER search_forgets_messages AFTER DELETE ON messages BEGIN
    DELETE FROM message_search WHERE rowid = old.number;
END;

-- Every thread is updated by its first message, and only from then on is it listed.
CREATE TRIGGER search_follows_titles AFTER UPDATE OF title ON threads BEGIN
    DELETE FROM title_search WHERE rowid = new.number;
    INSERT INTO title_search (rowid, title) VALUES (new.number, new.title);
END;
