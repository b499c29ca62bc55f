-- From version 2 to version 3, in which `events` is the only log. log.rs explains it.
PRAGMA user_version = 3;

-- The row's name in the stream of background events. NULL keeps it out of that stream.
ALTER TABLE events ADD COLUMN announced_as TEXT;
UPDATE events SET announced_as = name;

-- 1 for a piece of a reply that is still arriving.
ALTER TABLE events ADD COLUMN is_piece INTEGER NOT NULL DEFAULT 0;
DROP INDEX events_by_task;
CREATE INDEX pieces ON events (session_id, task_id, seq) WHERE is_piece;

-- 1 from a `run_started` in the log until its `done` or `error`.
ALTER TABLE sessions ADD COLUMN run_is_open INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET run_is_open = coalesce((
    SELECT body ->> 'event' = 'run_started' AND body ->> '$.data.run_id' IS NOT NULL
    FROM entries
    WHERE session_id = sessions.id AND body ->> 'event' IN ('run_started', 'done', 'error')
    ORDER BY id DESC LIMIT 1
), 0);

-- The messages of a step whose calls are still running, as JSON. See unfinished.rs.
ALTER TABLE sessions ADD COLUMN unfinished TEXT;

-- 1 once the total includes a call for which the server reported no tokens.
ALTER TABLE sessions ADD COLUMN total_is_estimated INTEGER NOT NULL DEFAULT 0;

-- Messages that no entry tells of yet get an entry that points to them.
INSERT INTO entries (session_id, after_message_id, body)
SELECT id, last, json_object('event', 'messages', 'data', json_object('after', told, 'last', last))
FROM (
    SELECT id, (SELECT max(id) FROM messages WHERE session_id = sessions.id) AS last, coalesce((
        SELECT coalesce(body ->> 'message_id', after_message_id)
        FROM entries WHERE session_id = sessions.id ORDER BY id DESC LIMIT 1
    ), 0) AS told
    FROM sessions
)
WHERE last > told;

-- Every piece keeps its text under the same key.
UPDATE entries SET body = json_set(body, '$.data', json_object('delta', body -> '$.data.text'))
WHERE body ->> 'event' = 'delta';

-- The entries follow the events, which keep their numbers.
INSERT INTO events (session_id, seq, name, data, is_piece, created_at)
SELECT
    session_id,
    id + (SELECT coalesce(max(seq), 0) FROM events WHERE session_id = entries.session_id),
    coalesce(body ->> 'event', 'entry'),
    coalesce(body -> 'data', body),
    body ->> 'event' IS 'delta',
    created_at
FROM entries WHERE body ->> 'event' IS NOT 'saved';
DROP TABLE entries;
