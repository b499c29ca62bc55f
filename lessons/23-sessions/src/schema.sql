-- Version 1 of sessions.db. Users keep these files: a change needs a new version and a migration.
PRAGMA application_id = 1835100020; -- "magt" in ASCII: this database is ours
PRAGMA user_version = 1;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY COLLATE NOCASE,
    title TEXT NOT NULL,
    prompt_tokens INTEGER NOT NULL DEFAULT 0,
    completion_tokens INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL COLLATE NOCASE REFERENCES sessions ON DELETE CASCADE,
    -- user, assistant, tool, or notice for the results of subagents
    kind TEXT NOT NULL,
    -- 0 for a tool's result that is a failure
    ok INTEGER NOT NULL,
    -- the message as JSON, as in memory.json
    body TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
CREATE INDEX messages_by_session ON messages (session_id, kind);

CREATE TABLE subagents (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL COLLATE NOCASE REFERENCES sessions ON DELETE CASCADE,
    task_id TEXT NOT NULL,
    -- lesson 22's Child, as JSON
    body TEXT NOT NULL,
    delivered INTEGER NOT NULL DEFAULT 0,
    started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    finished_at TEXT,
    UNIQUE (session_id, task_id)
) STRICT;

CREATE TABLE events (
    session_id TEXT NOT NULL COLLATE NOCASE REFERENCES sessions ON DELETE CASCADE,
    -- counted from 1 in each session
    seq INTEGER NOT NULL,
    task_id TEXT,
    label TEXT,
    name TEXT NOT NULL,
    data TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    PRIMARY KEY (session_id, seq)
) STRICT;
CREATE INDEX events_by_task ON events (session_id, task_id, seq);
