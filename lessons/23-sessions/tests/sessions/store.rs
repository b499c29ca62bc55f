use crate::{contents, id, open};
use lesson_kit::{Scripted, say, tempdir};
use lesson_sessions::{SessionId, Store};
use lesson_subagents::Phase;
use miniagent::{Outcome, json};
use rusqlite::Connection;
use std::{fs, path::Path};

fn refusal(folder: &Path) -> String {
    let before = fs::read(folder.join("sessions.db")).unwrap();
    let error = Store::open(folder).err().expect("it should be refused").to_string();
    assert!(fs::read(folder.join("sessions.db")).unwrap() == before, "the file was changed");
    error
}

#[test]
fn sessions_are_created_listed_renamed_and_deleted_and_their_files_stay() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let unnamed = store.create(None, "").unwrap().id;
    open(&store, "May", Scripted::new([say("Hello")])).turn("Hi");
    assert!(store.create(Some(&id("may")), "").unwrap_err().to_string().contains("already"));
    let title = store.rename(&id("MAY"), " It's\n'); DROP TABLE sessions; ").unwrap().title;
    assert_eq!(title, "It's '); DROP TABLE sessions;");
    assert!(store.rename(&id("May"), &"x".repeat(201)).is_err());
    assert_eq!(store.list().unwrap().len(), 2);

    let file = store.workspace(&id("May")).unwrap().root.join("a.txt");
    fs::write(&file, "tea").unwrap();
    store.delete(&id("may")).unwrap();
    assert!(file.exists() && store.delete(&id("May")).is_err());
    assert_eq!(store.list().unwrap()[0].id.as_str(), unnamed.as_str());
    assert_eq!(store.create(Some(&id("May")), "").unwrap().message_count, 0);
}

#[test]
fn an_untitled_session_takes_thirty_characters_of_its_first_message() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut session = open(&store, "a", Scripted::new([say("One"), say("Two")]));
    session.turn(&"茶".repeat(40));
    session.turn("Again");
    let summary = store.summary(&id("a")).unwrap();
    assert_eq!((summary.title, summary.message_count), ("茶".repeat(30), 4));
    assert_eq!(summary.last_user_message.unwrap(), "Again");
    assert_eq!(summary.last_assistant_preview.unwrap(), "Two");
}

#[test]
fn an_id_cannot_name_a_path() {
    for text in ["", ".", "..", "a/b", "a\\b", "/a", "C:", "a b", "a\0", "茶", &"a".repeat(65)] {
        assert!(SessionId::new(text).is_err(), "{text:?}");
    }
}

#[test]
fn a_newer_a_foreign_and_a_damaged_database_are_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("sessions.db");
    Store::open(folder.path()).unwrap().create(None, "May").unwrap();
    let good = fs::read(&path).unwrap();

    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    assert!(refusal(folder.path()).contains("schema version 2"));

    let mut overwritten = good.clone();
    overwritten[4096..8192].fill(0xff);
    for bytes in [&overwritten[..], &good[..good.len() / 2], b"These are my notes on oolong."] {
        fs::write(&path, bytes).unwrap();
        assert!(refusal(folder.path()).contains("damaged"));
    }

    fs::remove_file(&path).unwrap();
    Connection::open(&path).unwrap().execute_batch("CREATE TABLE orders (id)").unwrap();
    assert!(refusal(folder.path()).contains("another program"));
}

#[test]
fn a_second_program_is_kept_out_of_the_folder() {
    let folder = tempdir().unwrap();
    let _first = Store::open(folder.path()).unwrap();
    assert!(refusal(folder.path()).contains("another miniagent"));
}

#[test]
fn a_memory_file_is_imported_whole_or_not_at_all() {
    let folder = tempdir().unwrap();
    let (store, path) = (Store::open(folder.path()).unwrap(), folder.path().join("memory.json"));
    let call = json!({"id": "1", "type": "function", "function": {"name": "x", "arguments": "{}"}});
    let mut history = vec![
        json!({"role": "user", "content": "Hi"}),
        json!({"role": "assistant", "content": "", "tool_calls": [call], "signature": "kept"}),
    ];
    for broken in [json!(history).to_string(), "[{".to_string()] {
        fs::write(&path, broken).unwrap();
        assert!(store.import(&path, None).unwrap_err().to_string().starts_with("cannot import"));
    }
    assert!(store.list().unwrap().is_empty());

    history.push(json!({"role": "tool", "content": "Error: no", "tool_call_id": "1"}));
    fs::write(&path, format!("\u{feff}{:#}", json!(history)).replace('\n', "\r\n")).unwrap();
    let summary = store.import(&path, None).unwrap();
    let stored = store.messages(&summary.id).unwrap();
    assert_eq!(json!(stored.iter().map(|row| &row.message).collect::<Vec<_>>()), json!(history));
    assert_eq!((summary.title.as_str(), stored[2].ok), ("Hi", false));
    assert!(store.import(&path, Some(&summary.id)).is_err());
}

/// The sample was written by the first release. Never write it again: add another beside it.
#[test]
fn a_version_1_database_still_opens_and_carries_on() {
    let folder = tempdir().unwrap();
    let database = Connection::open(folder.path().join("sessions.db")).unwrap();
    database.execute_batch(include_str!("version-1.sql")).unwrap();
    drop(database);
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(contents(&store, "stock")[..3], ["Compute 6*7", "", "42"]);
    let child = store.subagents(&id("stock")).unwrap().remove(0).child;
    assert_eq!((child.phase, child.delivered), (Phase::Done, true));
    assert_eq!(store.events(&id("stock"), 0, 100).unwrap()[0].seq, 1);
    let outcome = open(&store, "stock", Scripted::new([say("Yes")])).turn("Still there?");
    assert_eq!(outcome, Outcome::Answered("Yes".into()));
}
