-- The bulk of a seeded installation. Each count is that of a tenth, times the tenths wanted.
-- An id is a kind and a number, so that rows can name each other without a lookup.
PRAGMA synchronous = OFF;
PRAGMA cache_size = -1000000;
PRAGMA temp_store = MEMORY;
BEGIN IMMEDIATE;

CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY, tail TEXT, at INTEGER);
-- Spread over the last 90 days, oldest first.
INSERT INTO numbers
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 10000 * {tenths})
SELECT n, printf('-0000-7000-8000-%012x', n), (unixepoch() - 7776000) * 1000 + n * 777600 / {tenths} FROM up;

CREATE TEMP TABLE lines (n INTEGER PRIMARY KEY, title TEXT, text TEXT);
INSERT INTO lines SELECT key, value ->> 0, value ->> 1 FROM json_each('{lines}');

-- Members. The reader is number 0, and the last is a newcomer with no project and no work.
CREATE TEMP TABLE people (n INTEGER PRIMARY KEY, id TEXT, name TEXT, home TEXT);
INSERT INTO people SELECT n, '00000001' || tail, 'Member ' || n, '00000002' || tail FROM numbers WHERE n < 20 * {tenths};
INSERT INTO projects (id, name, personal) SELECT home, 'Personal', 1 FROM people;
INSERT INTO users (id, name, folded_name, admin, personal_project_id) SELECT id, name, lower(name), 0, home FROM people;
INSERT INTO memberships (user_id, project_id, role) SELECT id, home, 'owner' FROM people;
INSERT INTO tokens (id, secret_hash, user_id, kind, name, created_at)
SELECT p.id, s.value, p.id, 'api', 'Bench', 0 FROM json_each('{secrets}') s JOIN people p ON p.n = s.key + 1;
INSERT INTO people SELECT 0, id, name, personal_project_id FROM users WHERE id = '{reader}';

-- Projects. All work in number 0, the reader in a fifth of them, and everyone else in a few.
CREATE TEMP TABLE teams (n INTEGER PRIMARY KEY, id TEXT);
INSERT INTO teams SELECT n, '00000003' || tail FROM numbers WHERE n < 10 * {tenths};
INSERT INTO projects (id, name, personal) SELECT id, 'Project ' || n, 0 FROM teams;
INSERT INTO teams VALUES (0, '{projectId}');
INSERT OR IGNORE INTO memberships (user_id, project_id, role)
SELECT p.id, t.id, 'contributor' FROM people p, teams t
WHERE p.n < 20 * {tenths} - 1 AND (t.n = 0 OR iif(p.n = 0, t.n % 5 = 0, t.n % (2 * {tenths}) = p.n % (2 * {tenths})));

-- Each document or run has a member and a project. A twentieth are the reader's, and three tenths in project 0.
CREATE TEMP TABLE places (n INTEGER PRIMARY KEY, tail TEXT, at INTEGER, member TEXT, author TEXT, project TEXT);
INSERT INTO places SELECT x.n, tail, at, p.id, p.name, t.id FROM numbers x
JOIN people p ON p.n = iif(x.n % 20 = 0 OR x.n < 3, 0, 1 + x.n * 7 % (20 * {tenths} - 2))
JOIN teams t ON t.n = iif(x.n / 20 % 10 < 3, 0, iif(p.n = 0, x.n / 200 % (2 * {tenths}) * 5,
    p.n % (2 * {tenths}) + x.n / 200 % 5 * 2 * {tenths}));

-- Deals, with activities in the first.
INSERT INTO deals (id, project_id, name, playbook_id, stage, contacts, fields, created_at, updated_at)
SELECT printf('%s-%x', d.project_id, 0x10000000000 + x.n), d.project_id, l.title, d.playbook_id, d.stage, d.contacts, d.fields, at, at
FROM deals d, numbers x JOIN lines l ON l.n = x.n % 1000 WHERE x.n <= 200 * {tenths};
INSERT INTO activities (id, deal_id, kind, title, participants, thread_id, occurred_at, added_by, text)
SELECT '0000000c' || tail, deal_id, kind, title, participants, '0000000c' || tail, at, added_by, text
FROM activities, numbers WHERE id = '{activityId}' AND n <= 500 * {tenths};

-- Documents: copies of those in the library, each with its CRDT, its History and its search entry.
CREATE TEMP TABLE library (n INTEGER PRIMARY KEY, id TEXT);
INSERT INTO library SELECT row_number() OVER () - 1, id FROM documents WHERE name LIKE 'library/%';
CREATE TEMP TABLE copies AS
SELECT x.n, '00000007' || tail AS id, tail, b.id AS original, member, at,
    CASE WHEN x.n % 50 = 0 THEN 'user/{reader}'
         WHEN x.n % 50 = 1 THEN printf('deal/{projectId}-%x', 0x10000000001 + x.n / 500)
         WHEN x.n % 19 = 0 THEN 'organisation'
         WHEN x.n % 7 < 2 THEN 'user/' || member
         ELSE 'project/' || project END AS scope,
    iif(x.n % 50 = 0, 'agent-{agentId}/reports', 'notes/' || (x.n % 37)) || '/' || l.title || ' ' || x.n || '.md' AS name
FROM places x JOIN library b ON b.n = x.n % 1000 JOIN lines l ON l.n = x.n % 997
WHERE x.n > (SELECT count(*) FROM documents);
INSERT INTO documents (id, scope, name, key, in_folder_of, agents_must_ask, version, indexed, created_by, updated_at, deleted_at)
SELECT c.id, c.scope, c.name, c.scope || '/' || c.name, iif(c.n % 50 = 0, '{agentId}', NULL),
    0, d.version, 1, member, at, iif(c.n % 47 = 0, at, NULL)
FROM copies c CROSS JOIN documents d ON d.id = original;
INSERT INTO document_snapshots (document_id, state)
SELECT c.id, state FROM copies c CROSS JOIN document_snapshots ON document_id = original;
INSERT INTO document_texts (document_id, version, lent_at, markdown)
SELECT c.id, version, lent_at, markdown FROM copies c CROSS JOIN document_texts ON document_id = original;
INSERT INTO revisions (id, document_id, kind, version, contributions, created_at)
SELECT '00000008' || tail, c.id, kind, version, contributions, at FROM copies c CROSS JOIN revisions ON document_id = original;
INSERT INTO document_search (rowid, name, markdown)
SELECT d.number, d.name, t.markdown FROM copies c CROSS JOIN documents d ON d.id = c.id CROSS JOIN document_texts t ON t.document_id = c.id;

-- Runs, each with its thread, a turn, a message and a reply. One in 199 waits at a gate.
CREATE TEMP TABLE jobs AS
SELECT x.*, l.title, l.text, x.n % 3 = 0 AS shared,
    CASE WHEN x.n < 3 OR x.n % 13 = 7 THEN 'idle' WHEN x.n % 199 = 0 THEN 'blocked'
         WHEN x.n % 17 = 0 THEN 'cancelled' ELSE 'completed' END AS state,
    iif(x.n % 60 = 40, '{agentId}', NULL) AS agent, iif(x.n % 60 = 40, 'Reporter', NULL) AS agent_name
FROM places x JOIN lines l ON l.n = x.n % 997 WHERE x.n < 10000 * {tenths};
INSERT INTO runs (id, project_id, root_thread, title, state, started, needs_input_count, visibility, audience,
                  executor, unattended, agent_id, agent_name, created_by, created_at, updated_at)
SELECT '00000004' || tail, project, '00000005' || tail, title, state, 1, state = 'blocked', iif(shared, 'project', 'private'),
    iif(shared, project, member), 'builtin', 0, agent, agent_name, member, at, at FROM jobs;
INSERT INTO threads (id, owner_id, title, agent_id, agent_name, context, used_at, project_id, run_id)
SELECT '00000005' || tail, member, title, agent, agent_name, '[]', at, project, '00000004' || tail FROM jobs;
INSERT INTO turns (id, thread_id, user_id, state)
SELECT '00000006' || tail, '00000005' || tail, member, iif(state = 'blocked', 'waiting', 'done') FROM jobs;
INSERT INTO messages (id, thread_id, turn_id, role, text, author_name, input_tokens, output_tokens, created_at)
SELECT iif(reply, '0000000e', '0000000d') || tail, '00000005' || tail, '00000006' || tail, iif(reply, 'assistant', 'user'),
    iif(reply, text, title), iif(reply, agent_name, author), iif(reply, 2000, NULL), iif(reply, 50, NULL), at
FROM jobs CROSS JOIN (SELECT 0 AS reply UNION ALL SELECT 1);
INSERT INTO gates (id, project_id, run_id, thread_id, ask, state, state_version, remember, created_at)
SELECT '0000000f' || tail, project, '00000004' || tail, '00000005' || tail, g.ask, 'pending', 1, g.remember, at
FROM gates g, jobs j WHERE j.state = 'blocked';
INSERT INTO tool_calls (id, thread_id, message_id, model_call_id, name, arguments, state, gate_id)
SELECT '00000010' || tail, '00000005' || tail, '0000000e' || tail, 'call', 'request_approval', '{"summary":"Deploy?"}',
    'waiting', '0000000f' || tail FROM jobs WHERE state = 'blocked';
INSERT INTO conversations (id, user_id, project_id, run_id, created_at)
SELECT '00000011' || tail, member, project, '00000004' || tail, at FROM jobs WHERE n % 4 = 0;
UPDATE receipts SET key = '{key}' WHERE rowid = (SELECT min(rowid) FROM receipts WHERE result LIKE '%"executor"%');

-- Thread 1 is long, and a summary stands for all but its last 500 messages. Every tenth reply reads
-- 2 KB of a document. Thread 2 has 100 messages, and every reply reads 200 KB.
CREATE TEMP TABLE said AS
SELECT x.n, tail, at, l.text, printf('00000005-0000-7000-8000-%012x', iif(x.n <= 500 * {tenths}, 1, 2)) AS thread,
    iif(x.n <= 500 * {tenths}, iif(x.n % 10 = 5, 2000, 0), 200000) AS bytes
FROM numbers x JOIN lines l ON l.n = x.n % 1000 WHERE x.n <= 500 * {tenths} + 50;
INSERT INTO turns (id, thread_id, user_id, state) SELECT '00000012' || tail, thread, '{reader}', 'done' FROM said;
INSERT INTO messages (id, thread_id, turn_id, role, text, author_name, input_tokens, output_tokens, created_at)
SELECT iif(reply, '0000000a', '00000009') || tail, thread, '00000012' || tail, iif(reply, 'assistant', 'user'),
    text, iif(reply, NULL, 'Bench'), iif(reply, 2000, NULL), iif(reply, 50, NULL), at
FROM said CROSS JOIN (SELECT 0 AS reply UNION ALL SELECT 1);
INSERT INTO tool_calls (id, thread_id, message_id, model_call_id, name, arguments, state, result)
SELECT '0000000b' || tail, thread, '0000000a' || tail, 'call' || n, 'document', '{"action":"read","path":"user/largeDocument.md"}',
    'done', (SELECT substr(markdown, 1, bytes) FROM document_texts WHERE document_id = '{largeDocument}')
FROM said WHERE bytes > 0;
INSERT INTO summaries (thread_id, until, text, input_tokens, output_tokens)
SELECT thread, '0000000a' || tail, text, 50000, 500 FROM said WHERE n = 500 * {tenths} - 250;

-- A Board that is full at full size, and issues and pull requests.
INSERT INTO tasks (id, project_id, title, notes, lane, position, added_by, created_at, updated_at)
SELECT '00000013' || tail, '{projectId}', l.title, l.text, '["todo","doing","review","done"]' ->> (x.n % 4), x.n, 'Bench', at, at
FROM numbers x JOIN lines l ON l.n = x.n % 1000 WHERE x.n < 500 * {tenths};
INSERT INTO records (project_id, kind, key, audience, state, updated_at, seen_at, words, record)
SELECT '{projectId}', kind, 'acme/site#' || x.n, '{projectId}', 'open', at / 1000 * 1000, at, 'acme/site#' || x.n || ' ' || l.title,
    json_object('provider', 'github', 'repositoryOwner', 'acme', 'repositoryName', 'site', 'number', x.n, 'title', l.title,
        'state', 'open', 'url', 'https://example.com/' || x.n, 'updatedAt', strftime('%Y-%m-%dT%H:%M:%SZ', at / 1000, 'unixepoch'))
FROM numbers x JOIN lines l ON l.n = x.n % 1000, (SELECT 'issue' AS kind UNION ALL SELECT 'pull_request') WHERE x.n <= 1000 * {tenths};

COMMIT;
