ALTER TABLE users ADD COLUMN deactivated_at BIGINT;

ALTER TABLE links ADD COLUMN created_by STRING REFERENCES users;
ALTER TABLE links ADD COLUMN note STRING;

CREATE TABLE identities (
    issuer  STRING NOT NULL,
    subject STRING NOT NULL,
    user_id STRING NOT NULL UNIQUE REFERENCES users,
    label   STRING NOT NULL,
    PRIMARY KEY (issuer, subject)
);
