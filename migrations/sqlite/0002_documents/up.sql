CREATE TABLE documents (
    -- The document's row in document_search.
    number          INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    scope           TEXT NOT NULL,
    name            TEXT NOT NULL,
    -- The scope and the name, in lower case.
    key             TEXT NOT NULL,
    agent_id        TEXT UNIQUE,
    -- The agent whose folder holds it.
    in_folder_of    TEXT,
    -- An agent's grants in force, as JSON. Null in the JSON inherits.
    file_grants     TEXT NOT NULL DEFAULT '[]',
    board_grants    TEXT NOT NULL DEFAULT '[]',
    mcp_grants      TEXT NOT NULL DEFAULT '[]',
    agents_must_ask INTEGER NOT NULL,
    -- The latest Markdown, and the last row of document_log that it reflects.
    version         TEXT NOT NULL,
    settled         INTEGER NOT NULL DEFAULT 0,
    -- Whether document_search holds that Markdown.
    indexed         INTEGER NOT NULL DEFAULT 0,
    created_by      TEXT NOT NULL REFERENCES users,
    updated_at      INTEGER NOT NULL,
    deleted_at      INTEGER
) STRICT;
CREATE UNIQUE INDEX documents_by_key ON documents (key) WHERE deleted_at IS NULL;
CREATE INDEX files_by_agent ON documents (in_folder_of, key) WHERE in_folder_of IS NOT NULL;
CREATE INDEX trash_by_scope ON documents (scope) WHERE deleted_at IS NOT NULL;
CREATE INDEX unindexed_documents ON documents (id) WHERE indexed = FALSE;

-- Paths that a move or a delete left. A stale tab that joins one must not create it again.
CREATE TABLE vacated_paths (
    key TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE document_snapshots (
    document_id TEXT PRIMARY KEY REFERENCES documents (id) ON DELETE CASCADE,
    state       BLOB NOT NULL
) STRICT;

-- One row per document per commit: its Yjs updates in order, each with its author.
CREATE TABLE document_log (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    -- Sent by clients, as opposed to made by the server.
    typed       INTEGER NOT NULL,
    updates     BLOB NOT NULL
) STRICT;
CREATE INDEX log_by_document ON document_log (document_id, id, typed);

CREATE TABLE document_texts (
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    version     TEXT NOT NULL,
    -- When a caller was last given this version, who may still name it as a base.
    lent_at     INTEGER,
    markdown    TEXT NOT NULL,
    PRIMARY KEY (document_id, version)
) STRICT;

CREATE TABLE revisions (
    number        INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL UNIQUE,
    document_id   TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    kind          TEXT NOT NULL,
    version       TEXT NOT NULL,
    parent        TEXT,
    turn_id       TEXT,
    contributions TEXT NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX revisions_by_document ON revisions (document_id, number);

CREATE TABLE images (
    id          TEXT NOT NULL,
    document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    media_type  TEXT NOT NULL,
    bytes       BLOB NOT NULL,
    PRIMARY KEY (id, document_id)
) STRICT;
CREATE INDEX images_by_document ON images (document_id);

-- Without `prefix`, a search for a word's first letters merges the entries of thousands of words.
CREATE VIRTUAL TABLE document_search USING fts5 (name, markdown, prefix = '1 2 3', tokenize = 'unicode61 remove_diacritics 2');
-- Merging eight segments at a time, and not four, rewrites each entry a third less often.
INSERT INTO document_search (document_search, rank) VALUES ('automerge', 8);

CREATE TRIGGER search_forgets_purged_documents AFTER DELETE ON documents BEGIN
    DELETE FROM document_search WHERE rowid = old.number;
END;

CREATE TRIGGER search_follows_renames AFTER UPDATE OF name ON documents WHEN new.name <> old.name BEGIN
    UPDATE document_search SET name = new.name WHERE rowid = new.number;
END;
