-- The servers that admins register. Those in the configuration file have no row.
CREATE TABLE mcp_servers (
    name   TEXT PRIMARY KEY,
    -- Its URL and its headers, either of which may hold a key.
    sealed BLOB NOT NULL
) STRICT;

-- The outside tools that every agent calls without asking.
CREATE TABLE mcp_allowed_tools (
    server TEXT NOT NULL,
    tool   TEXT NOT NULL,
    PRIMARY KEY (server, tool)
) STRICT;

-- The run that holds the calls of each client of /mcp.
CREATE TABLE mcp_clients (
    key    TEXT PRIMARY KEY,
    run_id TEXT NOT NULL
) STRICT;

-- Committed before an outside call is made, so that no crash can have it made twice.
ALTER TABLE tool_calls ADD COLUMN sent_at INTEGER;
