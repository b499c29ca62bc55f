-- From version 1, in schema.sql, to version 2. A new database runs both files.
PRAGMA user_version = 2;

-- The user's own folder, as an absolute path. NULL is workspaces/<id> in the data folder.
ALTER TABLE sessions ADD COLUMN workspace TEXT;

-- Lesson 14's Summary, as JSON. NULL until the conversation needs one.
ALTER TABLE sessions ADD COLUMN compaction TEXT;

-- The tokens of every model call: the agent's steps, and plans, summaries and subagents too.
ALTER TABLE sessions ADD COLUMN total_prompt_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN total_completion_tokens INTEGER NOT NULL DEFAULT 0;

-- Version 1 counted the agent's steps and the subagents, and nothing else.
UPDATE sessions SET
    total_prompt_tokens = prompt_tokens + (
        SELECT CAST(total(body ->> '$.usage.prompt_tokens') AS INTEGER)
        FROM subagents WHERE session_id = sessions.id
    ),
    total_completion_tokens = completion_tokens + (
        SELECT CAST(total(body ->> '$.usage.completion_tokens') AS INTEGER)
        FROM subagents WHERE session_id = sessions.id
    );

-- The results of subagents carry lesson 22's mark.
UPDATE messages SET body = json_set(body, '$.miniagent_from', 'subagents') WHERE kind = 'notice';

-- What a front end keeps about a conversation, in order. Lesson 24 stores what its page draws.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL COLLATE NOCASE REFERENCES sessions ON DELETE CASCADE,
    -- the session's newest message when the entry was added, or 0
    after_message_id INTEGER NOT NULL,
    -- any JSON
    body TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
CREATE INDEX entries_by_session ON entries (session_id);

-- This finds a session's newest message without reading the others.
CREATE INDEX messages_in_order ON messages (session_id);
