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

CREATE INDEX names_by_words ON documents USING gin (search_words(name));

CREATE FUNCTION name_search(terms text) RETURNS TABLE (rowid bigint) STABLE BEGIN ATOMIC
    SELECT number FROM documents WHERE search_words(name) @@ search_query(terms);
END;
