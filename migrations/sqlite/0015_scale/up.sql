CREATE INDEX open_turns ON turns (thread_id) WHERE state IN ('queued', 'running', 'waiting');
CREATE INDEX messages_by_turn ON messages (turn_id);
CREATE INDEX usage_by_thread ON messages (thread_id, input_tokens, output_tokens) WHERE input_tokens IS NOT NULL;
CREATE INDEX tasks_by_age ON tasks (project_id, id);

DROP INDEX trash_by_scope;
CREATE INDEX trash_by_age ON documents (id, key) WHERE deleted_at IS NOT NULL;

-- With all that says who may see a run, so that an agent's runs are counted without being read.
DROP INDEX runs_by_agent;
CREATE INDEX runs_by_agent ON runs (agent_id, created_at, project_id, created_by, visibility) WHERE agent_id IS NOT NULL;
CREATE INDEX agent_runs_by_age ON runs (agent_id, id) WHERE agent_id IS NOT NULL;

-- Names alone, so that they are found among any number of texts that have the same words.
CREATE VIRTUAL TABLE name_search USING fts5 (name, prefix = '1 2 3', tokenize = 'unicode61 remove_diacritics 2');
INSERT INTO name_search (rowid, name) SELECT number, name FROM documents;

CREATE TRIGGER search_learns_names AFTER INSERT ON documents BEGIN
    INSERT INTO name_search (rowid, name) VALUES (new.number, new.name);
END;

CREATE TRIGGER search_follows_names AFTER UPDATE OF name ON documents WHEN new.name <> old.name BEGIN
    UPDATE name_search SET name = new.name WHERE rowid = new.number;
END;

CREATE TRIGGER search_forgets_names AFTER DELETE ON documents BEGIN
    DELETE FROM name_search WHERE rowid = old.number;
END;
