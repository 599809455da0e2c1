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

-- The thread's owner is one more word in both, so that a search skips everyone else's chats.
CREATE VIRTUAL TABLE message_search USING fts5 (
    owner, text, thread UNINDEXED, content = '', contentless_delete = 1, contentless_unindexed = 1,
    prefix = '1 2 3', tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE title_search USING fts5 (owner, title, prefix = '1 2 3', tokenize = 'unicode61 remove_diacritics 2');

-- Left to itself, FTS5 merges hundreds of pages during one insert in sixty. Here each merges a few.
INSERT INTO message_search (message_search, rank) VALUES ('automerge', 0), ('crisismerge', 64);

CREATE TRIGGER search_learns_messages AFTER INSERT ON messages BEGIN
    INSERT INTO message_search (message_search, rank) VALUES ('merge', 4 + length(new.text) / 200);
    INSERT INTO message_search (rowid, owner, text, thread)
    SELECT new.number, replace(owner_id, '-', ''), new.text, number FROM threads WHERE id = new.thread_id;
END;

CREATE TRIGGER search_forgets_messages AFTER DELETE ON messages BEGIN
    DELETE FROM message_search WHERE rowid = old.number;
END;

-- A fired run's thread has its title from the start.
CREATE TRIGGER search_learns_titles AFTER INSERT ON threads WHEN new.title IS NOT NULL BEGIN
    INSERT INTO title_search (rowid, owner, title) VALUES (new.number, replace(new.owner_id, '-', ''), new.title);
END;

CREATE TRIGGER search_follows_titles AFTER UPDATE OF title ON threads WHEN new.title IS NOT old.title BEGIN
    DELETE FROM title_search WHERE rowid = new.number;
    INSERT INTO title_search (rowid, owner, title) VALUES (new.number, replace(new.owner_id, '-', ''), new.title);
END;
