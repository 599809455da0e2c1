-- The servers that are running. A server's id is also its fencing number: it rises with each start,
-- and every write checks that the writer's row is still here.
CREATE TABLE cluster_nodes (
    id       BIGINT PRIMARY KEY DEFAULT extract(epoch FROM clock_timestamp()) * 1000000,
    -- A digest of its secret.key.
    key      STRING NOT NULL,
    heard_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The last entry of the journal that it has read.
    seen     BIGINT NOT NULL
);

CREATE TABLE cluster_leases (
    object STRING PRIMARY KEY,
    node   BIGINT NOT NULL REFERENCES cluster_nodes ON DELETE CASCADE,
    -- Tells one node's successive holds apart, so that a late release frees nothing.
    hold   BIGINT NOT NULL,
    -- Another node has asked for it, so there may be work that the holder has not seen.
    wanted BOOLEAN NOT NULL
);
CREATE INDEX leases_by_node ON cluster_leases (node);

-- What each commit has to tell, until every node has read it. The numbers have no gaps.
CREATE TABLE cluster_journal (
    number BIGINT PRIMARY KEY,
    node   BIGINT NOT NULL,
    news   BYTEA NOT NULL
);
