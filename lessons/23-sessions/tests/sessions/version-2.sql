-- A dump of a sessions.db with schema version 2, from a scripted model.
-- Every later release must open it.
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1835100020;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL COLLATE NOCASE REFERENCES sessions ON DELETE CASCADE,
    -- the session's newest message when the entry was added, or 0
    after_message_id INTEGER NOT NULL,
    -- any JSON
    body TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
INSERT INTO "entries" VALUES(1,'sales',0,'{"data":{"after_message_id":0,"approval":null,"message":"Compute 6*7","resumed":false,"retry":false,"run_id":"run_bc7ff856fe59f4f6","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:04.882Z');
INSERT INTO "entries" VALUES(2,'sales',1,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.896Z');
INSERT INTO "entries" VALUES(3,'sales',1,'{"data":{"text":""},"event":"reply"}','2026-12-26T09:54:04.900Z');
INSERT INTO "entries" VALUES(4,'sales',1,'{"data":{"arguments":{"expression":"6*7"},"id":"c1","name":"calculator"},"event":"tool_call_started"}','2026-12-26T09:54:04.901Z');
INSERT INTO "entries" VALUES(5,'sales',1,'{"data":{"id":"c1"},"event":"tool_call_running"}','2026-12-26T09:54:04.901Z');
INSERT INTO "entries" VALUES(6,'sales',1,'{"data":{"failure":null,"id":"c1","name":"calculator","ok":true,"result":"42","state":"done"},"event":"tool_call_finished"}','2026-12-26T09:54:04.905Z');
INSERT INTO "entries" VALUES(7,'sales',3,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.906Z');
INSERT INTO "entries" VALUES(9,'sales',3,'{"data":{"text":"It is 42."},"event":"reply"}','2026-12-26T09:54:04.911Z');
INSERT INTO "entries" VALUES(10,'sales',4,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.911Z');
INSERT INTO "entries" VALUES(11,'sales',4,'{"data":{"content":"It is 42.","run_id":"run_bc7ff856fe59f4f6","session_id":"sales","stop_reason":"completed","tools_used":["calculator"],"usage":{"completion_tokens":10,"prompt_tokens":599,"total_tokens":609}},"event":"done"}','2026-12-26T09:54:04.911Z');
INSERT INTO "entries" VALUES(12,'sales',4,'{"data":{"after_message_id":4,"approval":null,"message":"Week 1. On day 1 we sold 1 tins. On day 2 we sold 2 tins. On day 3 we sold 3 tins. On day 4 we sold 4 tins. On day 5 we sold 5 tins. On day 6 we sold 6 tins. On day 7 we sold 7 tins. On day 8 we sold 8 tins. On day 9 we sold 0 tins. On day 10 we sold 1 tins. On day 11 we sold 2 tins. On day 12 we sold 3 tins. On day 13 we sold 4 tins. On day 14 we sold 5 tins. On day 15 we sold 6 tins. On day 16 we sold 7 tins. On day 17 we sold 8 tins. On day 18 we sold 0 tins. On day 19 we sold 1 tins. On day 20 we sold 2 tins. On day 21 we sold 3 tins. On day 22 we sold 4 tins. On day 23 we sold 5 tins. On day 24 we sold 6 tins. ","resumed":false,"retry":false,"run_id":"run_f047a70e61748592","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:04.931Z');
INSERT INTO "entries" VALUES(13,'sales',5,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.932Z');
INSERT INTO "entries" VALUES(15,'sales',5,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:04.936Z');
INSERT INTO "entries" VALUES(16,'sales',6,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.936Z');
INSERT INTO "entries" VALUES(17,'sales',6,'{"data":{"content":"Noted.","run_id":"run_f047a70e61748592","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":498,"total_tokens":503}},"event":"done"}','2026-12-26T09:54:04.936Z');
INSERT INTO "entries" VALUES(18,'sales',6,'{"data":{"after_message_id":6,"approval":null,"message":"Week 2. On day 1 we sold 2 tins. On day 2 we sold 4 tins. On day 3 we sold 6 tins. On day 4 we sold 8 tins. On day 5 we sold 1 tins. On day 6 we sold 3 tins. On day 7 we sold 5 tins. On day 8 we sold 7 tins. On day 9 we sold 0 tins. On day 10 we sold 2 tins. On day 11 we sold 4 tins. On day 12 we sold 6 tins. On day 13 we sold 8 tins. On day 14 we sold 1 tins. On day 15 we sold 3 tins. On day 16 we sold 5 tins. On day 17 we sold 7 tins. On day 18 we sold 0 tins. On day 19 we sold 2 tins. On day 20 we sold 4 tins. On day 21 we sold 6 tins. On day 22 we sold 8 tins. On day 23 we sold 1 tins. On day 24 we sold 3 tins. ","resumed":false,"retry":false,"run_id":"run_dabdf3c3e235135e","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:04.955Z');
INSERT INTO "entries" VALUES(19,'sales',7,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.956Z');
INSERT INTO "entries" VALUES(21,'sales',7,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:04.960Z');
INSERT INTO "entries" VALUES(22,'sales',8,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.960Z');
INSERT INTO "entries" VALUES(23,'sales',8,'{"data":{"content":"Noted.","run_id":"run_dabdf3c3e235135e","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":671,"total_tokens":676}},"event":"done"}','2026-12-26T09:54:04.961Z');
INSERT INTO "entries" VALUES(24,'sales',8,'{"data":{"after_message_id":8,"approval":null,"message":"Week 3. On day 1 we sold 3 tins. On day 2 we sold 6 tins. On day 3 we sold 0 tins. On day 4 we sold 3 tins. On day 5 we sold 6 tins. On day 6 we sold 0 tins. On day 7 we sold 3 tins. On day 8 we sold 6 tins. On day 9 we sold 0 tins. On day 10 we sold 3 tins. On day 11 we sold 6 tins. On day 12 we sold 0 tins. On day 13 we sold 3 tins. On day 14 we sold 6 tins. On day 15 we sold 0 tins. On day 16 we sold 3 tins. On day 17 we sold 6 tins. On day 18 we sold 0 tins. On day 19 we sold 3 tins. On day 20 we sold 6 tins. On day 21 we sold 0 tins. On day 22 we sold 3 tins. On day 23 we sold 6 tins. On day 24 we sold 0 tins. ","resumed":false,"retry":false,"run_id":"run_d69c295c4a133aa0","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:04.980Z');
INSERT INTO "entries" VALUES(25,'sales',9,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.980Z');
INSERT INTO "entries" VALUES(27,'sales',9,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:04.984Z');
INSERT INTO "entries" VALUES(28,'sales',10,'{"data":{},"event":"saved"}','2026-12-26T09:54:04.985Z');
INSERT INTO "entries" VALUES(29,'sales',10,'{"data":{"content":"Noted.","run_id":"run_d69c295c4a133aa0","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":844,"total_tokens":849}},"event":"done"}','2026-12-26T09:54:04.985Z');
INSERT INTO "entries" VALUES(30,'sales',10,'{"data":{"after_message_id":10,"approval":null,"message":"Week 4. On day 1 we sold 4 tins. On day 2 we sold 8 tins. On day 3 we sold 3 tins. On day 4 we sold 7 tins. On day 5 we sold 2 tins. On day 6 we sold 6 tins. On day 7 we sold 1 tins. On day 8 we sold 5 tins. On day 9 we sold 0 tins. On day 10 we sold 4 tins. On day 11 we sold 8 tins. On day 12 we sold 3 tins. On day 13 we sold 7 tins. On day 14 we sold 2 tins. On day 15 we sold 6 tins. On day 16 we sold 1 tins. On day 17 we sold 5 tins. On day 18 we sold 0 tins. On day 19 we sold 4 tins. On day 20 we sold 8 tins. On day 21 we sold 3 tins. On day 22 we sold 7 tins. On day 23 we sold 2 tins. On day 24 we sold 6 tins. ","resumed":false,"retry":false,"run_id":"run_9d5fcd8634e9ad55","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:05.004Z');
INSERT INTO "entries" VALUES(31,'sales',11,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.005Z');
INSERT INTO "entries" VALUES(33,'sales',11,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:05.009Z');
INSERT INTO "entries" VALUES(34,'sales',12,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.010Z');
INSERT INTO "entries" VALUES(35,'sales',12,'{"data":{"content":"Noted.","run_id":"run_9d5fcd8634e9ad55","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":1017,"total_tokens":1022}},"event":"done"}','2026-12-26T09:54:05.010Z');
INSERT INTO "entries" VALUES(36,'sales',12,'{"data":{"after_message_id":12,"approval":null,"message":"Week 5. On day 1 we sold 5 tins. On day 2 we sold 1 tins. On day 3 we sold 6 tins. On day 4 we sold 2 tins. On day 5 we sold 7 tins. On day 6 we sold 3 tins. On day 7 we sold 8 tins. On day 8 we sold 4 tins. On day 9 we sold 0 tins. On day 10 we sold 5 tins. On day 11 we sold 1 tins. On day 12 we sold 6 tins. On day 13 we sold 2 tins. On day 14 we sold 7 tins. On day 15 we sold 3 tins. On day 16 we sold 8 tins. On day 17 we sold 4 tins. On day 18 we sold 0 tins. On day 19 we sold 5 tins. On day 20 we sold 1 tins. On day 21 we sold 6 tins. On day 22 we sold 2 tins. On day 23 we sold 7 tins. On day 24 we sold 3 tins. ","resumed":false,"retry":false,"run_id":"run_fa01f8d786804959","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:05.029Z');
INSERT INTO "entries" VALUES(37,'sales',13,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.030Z');
INSERT INTO "entries" VALUES(38,'sales',13,'{"data":{"message":"12 of 13 messages are now a summary"},"event":"progress"}','2026-12-26T09:54:05.034Z');
INSERT INTO "entries" VALUES(40,'sales',13,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:05.037Z');
INSERT INTO "entries" VALUES(41,'sales',14,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.038Z');
INSERT INTO "entries" VALUES(42,'sales',14,'{"data":{"content":"Noted.","run_id":"run_fa01f8d786804959","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":456,"total_tokens":461}},"event":"done"}','2026-12-26T09:54:05.038Z');
INSERT INTO "entries" VALUES(43,'sales',14,'{"data":{"after_message_id":14,"approval":null,"message":"Week 6. On day 1 we sold 6 tins. On day 2 we sold 3 tins. On day 3 we sold 0 tins. On day 4 we sold 6 tins. On day 5 we sold 3 tins. On day 6 we sold 0 tins. On day 7 we sold 6 tins. On day 8 we sold 3 tins. On day 9 we sold 0 tins. On day 10 we sold 6 tins. On day 11 we sold 3 tins. On day 12 we sold 0 tins. On day 13 we sold 6 tins. On day 14 we sold 3 tins. On day 15 we sold 0 tins. On day 16 we sold 6 tins. On day 17 we sold 3 tins. On day 18 we sold 0 tins. On day 19 we sold 6 tins. On day 20 we sold 3 tins. On day 21 we sold 0 tins. On day 22 we sold 6 tins. On day 23 we sold 3 tins. On day 24 we sold 0 tins. ","resumed":false,"retry":false,"run_id":"run_25219ca2ca15c612","session_id":"sales"},"event":"run_started"}','2026-12-26T09:54:05.056Z');
INSERT INTO "entries" VALUES(44,'sales',15,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.057Z');
INSERT INTO "entries" VALUES(46,'sales',15,'{"data":{"text":"Noted."},"event":"reply"}','2026-12-26T09:54:05.061Z');
INSERT INTO "entries" VALUES(47,'sales',16,'{"data":{},"event":"saved"}','2026-12-26T09:54:05.061Z');
INSERT INTO "entries" VALUES(48,'sales',16,'{"data":{"content":"Noted.","run_id":"run_25219ca2ca15c612","session_id":"sales","stop_reason":"completed","tools_used":[],"usage":{"completion_tokens":5,"prompt_tokens":629,"total_tokens":634}},"event":"done"}','2026-12-26T09:54:05.062Z');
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
INSERT INTO "events" VALUES('sales',1,NULL,NULL,'chat_started','{"run_id":"run_bc7ff856fe59f4f6"}','2026-12-26T09:54:04.882Z');
INSERT INTO "events" VALUES('sales',2,NULL,NULL,'chat_started','{"run_id":"run_f047a70e61748592"}','2026-12-26T09:54:04.931Z');
INSERT INTO "events" VALUES('sales',3,NULL,NULL,'chat_started','{"run_id":"run_dabdf3c3e235135e"}','2026-12-26T09:54:04.955Z');
INSERT INTO "events" VALUES('sales',4,NULL,NULL,'chat_started','{"run_id":"run_d69c295c4a133aa0"}','2026-12-26T09:54:04.980Z');
INSERT INTO "events" VALUES('sales',5,NULL,NULL,'chat_started','{"run_id":"run_9d5fcd8634e9ad55"}','2026-12-26T09:54:05.004Z');
INSERT INTO "events" VALUES('sales',6,NULL,NULL,'chat_started','{"run_id":"run_fa01f8d786804959"}','2026-12-26T09:54:05.029Z');
INSERT INTO "events" VALUES('sales',7,NULL,NULL,'chat_started','{"run_id":"run_25219ca2ca15c612"}','2026-12-26T09:54:05.056Z');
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
INSERT INTO "messages" VALUES(1,'sales','user',1,'{"role":"user","content":"Compute 6*7"}','2026-12-26T09:54:04.895Z');
INSERT INTO "messages" VALUES(2,'sales','assistant',1,'{"role":"assistant","content":"","tool_calls":[{"id":"c1","function":{"name":"calculator","arguments":"{\"expression\":\"6*7\"}"},"type":"function"}]}','2026-12-26T09:54:04.906Z');
INSERT INTO "messages" VALUES(3,'sales','tool',1,'{"role":"tool","content":"42","tool_call_id":"c1"}','2026-12-26T09:54:04.906Z');
INSERT INTO "messages" VALUES(4,'sales','assistant',1,'{"role":"assistant","content":"It is 42."}','2026-12-26T09:54:04.911Z');
INSERT INTO "messages" VALUES(5,'sales','user',1,'{"role":"user","content":"Week 1. On day 1 we sold 1 tins. On day 2 we sold 2 tins. On day 3 we sold 3 tins. On day 4 we sold 4 tins. On day 5 we sold 5 tins. On day 6 we sold 6 tins. On day 7 we sold 7 tins. On day 8 we sold 8 tins. On day 9 we sold 0 tins. On day 10 we sold 1 tins. On day 11 we sold 2 tins. On day 12 we sold 3 tins. On day 13 we sold 4 tins. On day 14 we sold 5 tins. On day 15 we sold 6 tins. On day 16 we sold 7 tins. On day 17 we sold 8 tins. On day 18 we sold 0 tins. On day 19 we sold 1 tins. On day 20 we sold 2 tins. On day 21 we sold 3 tins. On day 22 we sold 4 tins. On day 23 we sold 5 tins. On day 24 we sold 6 tins. "}','2026-12-26T09:54:04.932Z');
INSERT INTO "messages" VALUES(6,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:04.936Z');
INSERT INTO "messages" VALUES(7,'sales','user',1,'{"role":"user","content":"Week 2. On day 1 we sold 2 tins. On day 2 we sold 4 tins. On day 3 we sold 6 tins. On day 4 we sold 8 tins. On day 5 we sold 1 tins. On day 6 we sold 3 tins. On day 7 we sold 5 tins. On day 8 we sold 7 tins. On day 9 we sold 0 tins. On day 10 we sold 2 tins. On day 11 we sold 4 tins. On day 12 we sold 6 tins. On day 13 we sold 8 tins. On day 14 we sold 1 tins. On day 15 we sold 3 tins. On day 16 we sold 5 tins. On day 17 we sold 7 tins. On day 18 we sold 0 tins. On day 19 we sold 2 tins. On day 20 we sold 4 tins. On day 21 we sold 6 tins. On day 22 we sold 8 tins. On day 23 we sold 1 tins. On day 24 we sold 3 tins. "}','2026-12-26T09:54:04.956Z');
INSERT INTO "messages" VALUES(8,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:04.960Z');
INSERT INTO "messages" VALUES(9,'sales','user',1,'{"role":"user","content":"Week 3. On day 1 we sold 3 tins. On day 2 we sold 6 tins. On day 3 we sold 0 tins. On day 4 we sold 3 tins. On day 5 we sold 6 tins. On day 6 we sold 0 tins. On day 7 we sold 3 tins. On day 8 we sold 6 tins. On day 9 we sold 0 tins. On day 10 we sold 3 tins. On day 11 we sold 6 tins. On day 12 we sold 0 tins. On day 13 we sold 3 tins. On day 14 we sold 6 tins. On day 15 we sold 0 tins. On day 16 we sold 3 tins. On day 17 we sold 6 tins. On day 18 we sold 0 tins. On day 19 we sold 3 tins. On day 20 we sold 6 tins. On day 21 we sold 0 tins. On day 22 we sold 3 tins. On day 23 we sold 6 tins. On day 24 we sold 0 tins. "}','2026-12-26T09:54:04.980Z');
INSERT INTO "messages" VALUES(10,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:04.985Z');
INSERT INTO "messages" VALUES(11,'sales','user',1,'{"role":"user","content":"Week 4. On day 1 we sold 4 tins. On day 2 we sold 8 tins. On day 3 we sold 3 tins. On day 4 we sold 7 tins. On day 5 we sold 2 tins. On day 6 we sold 6 tins. On day 7 we sold 1 tins. On day 8 we sold 5 tins. On day 9 we sold 0 tins. On day 10 we sold 4 tins. On day 11 we sold 8 tins. On day 12 we sold 3 tins. On day 13 we sold 7 tins. On day 14 we sold 2 tins. On day 15 we sold 6 tins. On day 16 we sold 1 tins. On day 17 we sold 5 tins. On day 18 we sold 0 tins. On day 19 we sold 4 tins. On day 20 we sold 8 tins. On day 21 we sold 3 tins. On day 22 we sold 7 tins. On day 23 we sold 2 tins. On day 24 we sold 6 tins. "}','2026-12-26T09:54:05.005Z');
INSERT INTO "messages" VALUES(12,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:05.009Z');
INSERT INTO "messages" VALUES(13,'sales','user',1,'{"role":"user","content":"Week 5. On day 1 we sold 5 tins. On day 2 we sold 1 tins. On day 3 we sold 6 tins. On day 4 we sold 2 tins. On day 5 we sold 7 tins. On day 6 we sold 3 tins. On day 7 we sold 8 tins. On day 8 we sold 4 tins. On day 9 we sold 0 tins. On day 10 we sold 5 tins. On day 11 we sold 1 tins. On day 12 we sold 6 tins. On day 13 we sold 2 tins. On day 14 we sold 7 tins. On day 15 we sold 3 tins. On day 16 we sold 8 tins. On day 17 we sold 4 tins. On day 18 we sold 0 tins. On day 19 we sold 5 tins. On day 20 we sold 1 tins. On day 21 we sold 6 tins. On day 22 we sold 2 tins. On day 23 we sold 7 tins. On day 24 we sold 3 tins. "}','2026-12-26T09:54:05.030Z');
INSERT INTO "messages" VALUES(14,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:05.038Z');
INSERT INTO "messages" VALUES(15,'sales','user',1,'{"role":"user","content":"Week 6. On day 1 we sold 6 tins. On day 2 we sold 3 tins. On day 3 we sold 0 tins. On day 4 we sold 6 tins. On day 5 we sold 3 tins. On day 6 we sold 0 tins. On day 7 we sold 6 tins. On day 8 we sold 3 tins. On day 9 we sold 0 tins. On day 10 we sold 6 tins. On day 11 we sold 3 tins. On day 12 we sold 0 tins. On day 13 we sold 6 tins. On day 14 we sold 3 tins. On day 15 we sold 0 tins. On day 16 we sold 6 tins. On day 17 we sold 3 tins. On day 18 we sold 0 tins. On day 19 we sold 6 tins. On day 20 we sold 3 tins. On day 21 we sold 0 tins. On day 22 we sold 6 tins. On day 23 we sold 3 tins. On day 24 we sold 0 tins. "}','2026-12-26T09:54:05.057Z');
INSERT INTO "messages" VALUES(16,'sales','assistant',1,'{"role":"assistant","content":"Noted."}','2026-12-26T09:54:05.061Z');
CREATE TABLE sessions (
    id TEXT PRIMARY KEY COLLATE NOCASE,
    title TEXT NOT NULL,
    prompt_tokens INTEGER NOT NULL DEFAULT 0,
    completion_tokens INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
, workspace TEXT, compaction TEXT, total_prompt_tokens INTEGER NOT NULL DEFAULT 0, total_completion_tokens INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "sessions" VALUES('sales','Compute 6*7',4714,40,'2026-12-26T09:54:04.881Z','2026-12-26T09:54:05.061Z','/fern-tea/shop','{"text":"The user listed the sales of several days.","covers":12}',5511,45);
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
CREATE INDEX messages_by_session ON messages (session_id, kind);
CREATE INDEX events_by_task ON events (session_id, task_id, seq);
CREATE INDEX entries_by_session ON entries (session_id);
CREATE INDEX messages_in_order ON messages (session_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',48);
INSERT INTO "sqlite_sequence" VALUES('messages',16);
COMMIT;
