ALTER TABLE runs ADD COLUMN chat_deleted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN tokens BIGINT NOT NULL DEFAULT 0;
CREATE INDEX runs_by_age ON runs (project_id, created_at, created_by, visibility);
