CREATE TABLE editors (
    user_id     STRING NOT NULL REFERENCES users,
    document_id STRING NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (user_id, document_id)
);
CREATE INDEX editors_by_document ON editors (document_id);

CREATE TABLE agent_edits (
    agent_id    STRING NOT NULL,
    document_id STRING NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (agent_id, document_id)
);
CREATE INDEX agent_edits_by_document ON agent_edits (document_id);

CREATE TABLE approvals (
    id          STRING PRIMARY KEY,
    agent_id    STRING NOT NULL,
    home        STRING NOT NULL,
    folder      STRING NOT NULL,
    folder_key  STRING NOT NULL,
    approved_by STRING NOT NULL,
    created_at  BIGINT NOT NULL,
    UNIQUE (agent_id, home, folder_key)
);

CREATE TABLE model_aliases (
    alias    STRING PRIMARY KEY,
    model_id STRING NOT NULL
);

ALTER TABLE models ADD COLUMN context_tokens BIGINT;

CREATE INDEX runs_by_agent ON runs (agent_id, created_at) WHERE agent_id IS NOT NULL;

CREATE TABLE summaries (
    thread_id     STRING PRIMARY KEY REFERENCES threads (id),
    until         STRING NOT NULL,
    text          STRING NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL
);

CREATE INDEX messages_by_words ON messages USING gin (search_words(text));
CREATE INDEX titles_by_words ON threads USING gin (search_words(title));

-- The words are those in brackets. What comes before them only spares FTS5 other members' chats.
CREATE FUNCTION message_search(terms text) RETURNS TABLE (thread bigint) STABLE BEGIN ATOMIC
    SELECT t.number FROM messages m JOIN threads t ON t.id = m.thread_id
    WHERE search_words(m.text) @@ search_query(substr(terms, strpos(terms, '(')));
END;

CREATE FUNCTION title_search(terms text) RETURNS TABLE (rowid bigint) STABLE BEGIN ATOMIC
    SELECT number FROM threads WHERE search_words(title) @@ search_query(substr(terms, strpos(terms, '(')));
END;
