use crate::{contents, id, open};
use lesson_kit::{Scripted, TempDir, say, tempdir};
use lesson_sessions::{SessionId, Store};
use lesson_subagents::{Phase, is_from_subagents};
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

    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 4").unwrap();
    assert!(refusal(folder.path()).contains("schema version 4"));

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
fn two_programs_share_the_folder_but_not_a_session() {
    let folder = tempdir().unwrap();
    let first = Store::open(folder.path()).unwrap();
    let mut stock = open(&first, "stock", Scripted::new([say("One")]));
    let second = Store::open(folder.path()).unwrap();
    open(&second, "accounts", Scripted::new([say("Two")])).turn("Hi");
    stock.turn("Hi");
    assert_eq!(second.list().unwrap().len(), 2);
    assert_eq!(contents(&second, "stock"), ["Hi", "One"]);

    let error = second.delete(&id("STOCK")).unwrap_err();
    assert!(error.to_string().contains("open in another program"), "{error}");
    drop(stock);
    second.delete(&id("stock")).unwrap();
}

#[test]
fn programs_that_start_together_all_open_a_new_folder_and_all_write() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Store::open(folder.path()).unwrap().create(None, "").unwrap());
        }
    });
    assert_eq!(Store::open(folder.path()).unwrap().list().unwrap().len(), 4);
}

#[test]
fn a_database_that_a_version_1_program_has_open_is_not_upgraded() {
    let folder = sample(include_str!("version-1.sql"));
    let lock = fs::File::create(folder.path().join("sessions.lock")).unwrap();
    lock.lock().unwrap();
    assert!(refusal(folder.path()).contains("an older miniagent"));
}

#[test]
fn a_database_that_a_version_2_program_has_open_is_not_upgraded() {
    let folder = sample(include_str!("version-2.sql"));
    let lock = fs::File::create(folder.path().join("sessions.lock")).unwrap();
    lock.lock_shared().unwrap();
    assert!(refusal(folder.path()).contains("an older miniagent"));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_sessions_in_a_new_folder_or_an_old_one() {
    use std::os::unix::fs::PermissionsExt;
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let old = sample(include_str!("version-2.sql"));
    let new = old.path().join("new");
    fs::set_permissions(old.path(), fs::Permissions::from_mode(0o755)).unwrap();

    for folder in [old.path(), &new] {
        let store = Store::open(folder).unwrap();
        open(&store, "a", Scripted::new([say("Hello")])).turn("Hi");
        for name in ["sessions.db", "sessions.db-wal", "sessions.db-shm"] {
            assert_eq!(mode(&folder.join(name)), 0o600, "{name}");
        }
        assert_eq!(mode(&folder.join("workspaces")), 0o700);
    }
    assert_eq!((mode(&new), mode(old.path())), (0o700, 0o755));
}

#[test]
fn a_session_remembers_the_users_folder_and_never_makes_or_deletes_it() {
    let (data, project) = (tempdir().unwrap(), tempdir().unwrap());
    let path = project.path().canonicalize().unwrap();
    fs::write(path.join("a.txt"), "tea").unwrap();
    let store = Store::open(data.path()).unwrap();
    assert!(store.clone().with_workspace(&path.join("typo")).is_err());
    for name in ["a", "b"] {
        store.clone().with_workspace(&path).unwrap().create(Some(&id(name)), "").unwrap();
    }

    assert_eq!(store.workspace(&id("a")).unwrap().root, path);
    store.delete(&id("a")).unwrap();
    assert_eq!(fs::read_dir(&path).unwrap().count(), 1);

    drop(project);
    assert!(store.workspace(&id("b")).unwrap_err().to_string().contains("which is gone"));
    assert!(!path.exists());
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

/// A data folder made from a dump. Never write a sample again: add another beside it.
pub fn sample(dump: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let database = Connection::open(folder.path().join("sessions.db")).unwrap();
    database.execute_batch(dump).unwrap();
    folder
}

#[test]
fn an_upgrade_that_fails_halfway_leaves_version_1_whole() {
    let folder = sample(&format!("{}CREATE TABLE entries (x);", include_str!("version-1.sql")));
    assert!(Store::open(folder.path()).is_err());

    let database = Connection::open(folder.path().join("sessions.db")).unwrap();
    let version: i64 = database.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
    assert_eq!(version, 1);
    assert!(database.prepare("SELECT workspace FROM sessions").is_err());
}

#[test]
fn a_version_1_database_is_upgraded_whole_and_continues() {
    let folder = sample(include_str!("version-1.sql"));
    drop(Store::open(folder.path()).unwrap()); // the second opening finds the newest version
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(contents(&store, "stock")[..3], ["Compute 6*7", "", "42"]);
    let child = store.subagents(&id("stock")).unwrap().remove(0).child;
    assert_eq!((child.phase, child.delivered), (Phase::Done, true));
    assert_eq!(store.events(&id("stock"), None, 0, 100).unwrap()[0].seq, 1);
    assert_eq!(store.events(&id("stock"), None, 0, 100).unwrap().pop().unwrap().seq, 32);

    let summary = store.summary(&id("stock")).unwrap();
    assert_eq!((summary.usage.prompt_tokens, summary.total_usage.prompt_tokens), (490, 490 + 233));
    assert!(store.workspace(&id("stock")).unwrap().root.ends_with("workspaces/stock"));
    let messages = store.messages(&id("stock")).unwrap();
    let marked: Vec<i64> =
        messages.iter().filter(|row| is_from_subagents(&row.message)).map(|row| row.id).collect();
    assert_eq!((messages.len(), marked), (10, vec![9]));

    let outcome = open(&store, "stock", Scripted::new([say("Yes")])).turn("Still there?");
    assert_eq!(outcome, Outcome::Answered("Yes".into()));
}

#[test]
fn a_version_2_database_opens_whole_and_continues_from_its_summary() {
    let folder = sample(include_str!("version-2.sql"));
    let (store, sales) = (Store::open(folder.path()).unwrap(), id("sales"));
    assert_eq!(contents(&store, "sales")[..4], ["Compute 6*7", "", "42", "It is 42."]);
    assert_eq!(store.messages(&sales).unwrap().len(), 16);
    assert_eq!(store.entries(&sales, 0).unwrap()[4].data["result"], "42");
    assert_eq!(store.summary(&sales).unwrap().total_usage.prompt_tokens, 5511);
    assert!(store.workspace(&sales).unwrap_err().to_string().contains("/fern-tea/shop"));

    // The user's folder is not on this computer, so the session gets one of its own.
    let database = Connection::open(folder.path().join("sessions.db")).unwrap();
    database.execute_batch("UPDATE sessions SET workspace = NULL").unwrap();
    let model = Scripted::new([say("Yes")]);
    open(&store, "sales", model.clone()).turn("Still there?");
    assert!(model.requests()[0].messages[0].content.contains("the sales of several days"));
}
