//! The log, and what is kept of a step that did not end.

use crate::store::sample;
use crate::{config, contents, id, open};
use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_kit::{Scripted, call, say, tempdir};
use lesson_sessions::{Parts, Session, Store};
use miniagent::{Model, OnText, Outcome, Reply, Request, Result, json};
use rusqlite::Connection;
use std::sync::Arc;

fn names(store: &Store, session: &str) -> Vec<String> {
    store.entries(&id(session), 0).unwrap().into_iter().map(|entry| entry.name).collect()
}

/// Scripted. It answers "Count" in a thousand pieces, and stops its run halfway through "Story".
struct Streams(StopFlag);

impl Model for Streams {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        match request.messages.last().unwrap().content.as_str() {
            "Go" => return Ok(call("spawn", json!({"task": "Count"}))),
            "Count" => (0..1000).try_for_each(|number| on_text(&format!("\"{number}\"茶")))?,
            "Story" => {
                on_text("Once upon")?;
                self.0.stop();
                on_text(" a time")?;
            }
            _ => {}
        }
        Ok(say("Done."))
    }
}

#[test]
fn a_subagents_text_is_one_row_and_a_reader_halfway_through_gets_only_the_rest() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut session = open(&store, "a", Arc::new(Streams(StopFlag::default())));
    session.turn("Go");
    session.subagents.wait_for_notice().unwrap();

    let database = Connection::open(folder.path().join("sessions.db")).unwrap();
    let sql = "SELECT count(*), data ->> '$.delta[599][0]' FROM events WHERE name LIKE '%delta'";
    let (rows, halfway): (i64, i64) = database.query_row(sql, [], |row| row.try_into()).unwrap();
    assert_eq!(rows, 1);

    for (after, first) in [(0, 0), (halfway, 600)] {
        let events = store.events(&id("a"), Some("sub-1"), after, 100).unwrap();
        let text = events.iter().find(|event| event.name == "subagent_delta").unwrap();
        let wanted: String = (first..1000).map(|number| format!("\"{number}\"茶")).collect();
        assert_eq!(text.data["delta"], wanted);
    }
}

#[test]
fn a_stopped_answer_stays_in_the_conversation_and_its_tokens_are_estimated() {
    let folder = tempdir().unwrap();
    let (store, stop) = (Store::open(folder.path()).unwrap(), StopFlag::default());
    let session = store.create(Some(&id("a")), "").unwrap().id;
    let model = Arc::new(Streams(stop.clone()));
    let parts = Parts::new(&config(&store), Some(model), store.folder(), |_, _| {}).unwrap();
    let opened = Session::open(&parts, &store, &session, &stop, Approval::yes(), |_, _| {});

    assert!(matches!(opened.unwrap().turn("Story"), Outcome::Stopped(_)));
    assert_eq!(contents(&store, "a"), ["Story", "Once upon a time\n\n[Stopped here.]"]);
    let summary = store.summary(&session).unwrap();
    assert!(summary.total_is_estimated && summary.total_usage.completion_tokens > 0);
}

#[test]
fn only_steps_outside_a_logged_run_get_an_entry_that_points_to_them() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut session = open(&store, "a", Scripted::new([say("One"), say("Two")]));
    store.add_entry(&id("a"), "run_started", None, &json!({})).unwrap();
    session.turn("Hi");
    store.add_entry(&id("a"), "done", None, &json!({})).unwrap();
    session.turn("Again");

    assert_eq!(names(&store, "a"), ["run_started", "done", "messages", "messages"]);
    assert_eq!(store.entries(&id("a"), 3).unwrap()[0].data, json!({"after": 3, "last": 4}));
}

#[test]
fn the_upgrade_from_version_2_keeps_every_entry_and_event() {
    let dump = include_str!("version-2.sql");
    let folder = sample(dump);
    let store = Store::open(folder.path()).unwrap();

    let old = Connection::open_in_memory().unwrap();
    old.execute_batch(dump).unwrap();
    let sql = "SELECT body FROM entries WHERE body ->> 'event' != 'saved' ORDER BY id";
    let mut query = old.prepare(sql).unwrap();
    let wanted = query.query_map([], |row| row.get::<_, String>(0)).unwrap().flatten();
    let entries = store.entries(&id("sales"), 0).unwrap();
    let got = entries.iter().map(|row| json!({"event": row.name, "data": row.data}).to_string());
    assert_eq!(got.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());

    let events = store.events(&id("sales"), None, 0, 100).unwrap();
    assert_eq!(events.iter().map(|event| event.seq).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn the_upgrade_ends_a_run_that_crashed_and_points_to_what_a_terminal_added() {
    let crashed = r#"INSERT INTO entries (session_id, after_message_id, body) VALUES
        ('sales', 16, '{"event": "run_started", "data": {"run_id": "run_1"}}'),
        ('sales', 16, '{"event": "delta", "data": {"text": "Half "}}'),
        ('sales', 16, '{"event": "delta", "data": {"text": "way"}}');
        INSERT INTO messages (session_id, kind, ok, body)
        VALUES ('sales', 'user', 1, '{"role": "user", "content": "Hi"}');"#;
    let folder = sample(&format!("{}{crashed}", include_str!("version-2.sql")));
    let entries = Store::open(folder.path()).unwrap().entries(&id("sales"), 0).unwrap();

    let [.., pointer, reply, error] = &entries[..] else { panic!("too few entries") };
    assert_eq!(pointer.data, json!({"after": 16, "last": 17}));
    assert_eq!(reply.data["text"], "Half way");
    assert_eq!(error.data["code"], "INTERRUPTED");
}

#[test]
fn a_version_3_database_opens_whole_and_continues() {
    let folder = sample(include_str!("version-3.sql"));
    let (store, shop) = (Store::open(folder.path()).unwrap(), id("shop"));
    assert_eq!(contents(&store, "shop").len(), 18);
    assert!(store.summary(&shop).unwrap().total_is_estimated);

    let events = store.events(&shop, Some("sub-1"), 37, 100).unwrap();
    assert_eq!(events[0].data["delta"], "tins in stock.");
    let entries = store.entries(&shop, 82).unwrap();
    assert_eq!(entries[0].data["text"], "The kettle at ");
    assert_eq!(entries[1].data["code"], "INTERRUPTED");

    let outcome = open(&store, "shop", Scripted::new([say("Yes")])).turn("Still there?");
    assert_eq!(outcome, Outcome::Answered("Yes".into()));
}
