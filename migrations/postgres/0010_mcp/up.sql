CREATE TABLE mcp_servers (
    name   STRING PRIMARY KEY,
    sealed BYTEA NOT NULL
);

CREATE TABLE mcp_allowed_tools (
    server STRING NOT NULL,
    tool   STRING NOT NULL,
    PRIMARY KEY (server, tool)
);

CREATE TABLE mcp_clients (
    key    STRING PRIMARY KEY,
    run_id STRING NOT NULL
);

ALTER TABLE tool_calls ADD COLUMN sent_at BIGINT;
