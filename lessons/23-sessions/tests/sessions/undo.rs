use crate::{config, id, open, open_with};
use lesson_kit::{Scripted, call, calls, say, tempdir};
use lesson_sessions::Store;
use miniagent::json;
use std::fs;

#[test]
fn undo_takes_back_every_kind_of_change_of_the_last_task_even_after_a_restart() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let patch = json!([{"action": "replace", "path": "a.txt", "old_text": "2", "new_text": "3"}]);
    let second_task = calls([
        ("write_file", json!({"path": "a.txt", "content": "2"})),
        ("apply_patch", json!({"edits": patch})),
        ("write_file", json!({"path": ".gitignore", "content": "target"})),
        ("rename_file", json!({"source": "b.txt", "destination": "old/"})),
        ("append_file", json!({"path": "old/b.txt", "line": "more"})),
        ("delete_file", json!({"path": "c.bin"})),
    ]);
    let first_task = call("write_file", json!({"path": "a.txt", "content": "1"}));
    let model = Scripted::new([first_task, say("Done"), second_task, say("Done"), say("Hello")]);
    let mut config = config(&store);
    config.set("TOOLS", "all");
    let mut session = open_with(&config, &store, "a", model);

    let root = store.workspace(&id("a")).unwrap().root;
    let read = |name| fs::read(root.join(name)).ok();
    fs::write(root.join("b.txt"), "b\r\n").unwrap();
    fs::write(root.join("c.bin"), [0, 255]).unwrap();
    for task in ["First", "Second", "Only a question"] {
        session.turn(task);
    }
    assert_eq!((read("a.txt").unwrap(), read("b.txt"), read("c.bin")), (b"3".into(), None, None));
    drop(session);

    let model = Scripted::new([say("I see")]);
    let mut session = open(&store, "a", model.clone());
    let report = session.undo().unwrap();
    assert!(!report.contains("left as it is"), "{report}");
    assert_eq!(read("a.txt").unwrap(), b"1");
    assert_eq!(read("b.txt").unwrap(), b"b\r\n");
    assert_eq!(read("c.bin").unwrap(), [0, 255]);
    assert_eq!((read(".gitignore"), read("old/b.txt")), (None, None));
    assert_eq!(session.undo().unwrap(), "There is nothing to undo.");

    session.turn("And now?");
    let sent = &model.requests()[0].messages;
    assert!(sent.iter().any(|message| message.content.contains("a.txt: put back")));

    drop(session);
    store.delete(&id("a")).unwrap();
    assert!(!data.path().join("undo/a").exists());
}

#[test]
fn undo_covers_a_subagents_files_and_leaves_a_file_that_has_changed_since() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let write = |path| ("write_file", json!({"path": path, "content": "tea"}));
    let model = Scripted::from_fn(move |request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => calls([write("a.txt"), ("spawn", json!({"task": "Write", "folder": "."}))]),
            "Write" => calls([write("b.txt")]),
            _ => say("Done"),
        })
    });
    let mut session = open(&store, "a", model);
    session.turn("Go");
    session.subagents.wait_for_notice();

    let root = store.workspace(&id("a")).unwrap().root;
    fs::write(root.join("a.txt"), "mine").unwrap();
    let report = session.undo().unwrap();
    assert_eq!(
        report,
        "b.txt: removed, as it was new\na.txt: left as it is, because it has changed since"
    );
    assert_eq!(fs::read_to_string(root.join("a.txt")).unwrap(), "mine");
    assert!(!root.join("b.txt").exists());
}
