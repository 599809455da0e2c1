ALTER TABLE users ADD COLUMN deactivated_at INTEGER;

-- Links that were printed by the server or a command have no creator.
ALTER TABLE links ADD COLUMN created_by TEXT REFERENCES users;
-- Whom an invitation is meant for, in its creator's words.
ALTER TABLE links ADD COLUMN note TEXT;

-- Who members are at an OpenID Connect provider.
CREATE TABLE identities (
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    user_id TEXT NOT NULL UNIQUE REFERENCES users,
    -- How the provider described them, for showing only.
    label   TEXT NOT NULL,
    PRIMARY KEY (issuer, subject)
) STRICT;
