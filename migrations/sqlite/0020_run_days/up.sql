ALTER TABLE runs ADD COLUMN chat_deleted INTEGER NOT NULL DEFAULT 0;
-- What its model calls have used, so that a chart of many runs reads no messages.
ALTER TABLE runs ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_age ON runs (project_id, created_at, created_by, visibility);
