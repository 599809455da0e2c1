ALTER TABLE runs ADD COLUMN chat_deleted INTEGER NOT NULL DEFAULT 0;
-- What its model calls have used, so that a chart of many runs reads no messages.
ALTER TABLE runs ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_age ON runs (project_id, created_at);

-- A fired run's thread has its title from the start.
CREATE TRIGGER search_learns_titles AFTER INSERT ON threads WHEN new.title IS NOT NULL BEGIN
    INSERT INTO title_search (rowid, title) VALUES (new.number, new.title);
END;
