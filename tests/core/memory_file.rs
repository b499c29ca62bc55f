use crate::harness::Setup;
use lesson_kit::{Response, Server, call, say};
use miniagent::{Memory, Value, json};
use std::sync::mpsc;

#[test]
fn a_file_saved_by_release_0_1_carries_on_whole() {
    let sample = include_str!("../samples/memory-0.1.json");
    let before: Vec<Value> = serde_json::from_str(sample).unwrap();
    for text in [sample.to_string(), format!("\u{feff}{}", sample.replace('\n', "\r\n"))] {
        let setup = Setup::agreeable();
        setup.write("memory.json", text);
        setup.run(&["again"]).ended(0, &[]);
        assert_eq!(setup.saved().len(), before.len() + 2);
        assert!(setup.saved().starts_with(&before));
        assert!(setup.sent()[0]["messages"].as_array().unwrap()[1..].starts_with(&before));
    }
}

#[test]
fn an_empty_path_saves_nothing_and_a_new_folder_is_made() {
    let setup = Setup::agreeable().set("MEMORY_PATH", "");
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(std::fs::read_dir(&setup.folder).unwrap().count(), 0);
    let setup = setup.set("MEMORY_PATH", "chats/a.json");
    setup.run(&["task"]).ended(0, &[]);
    assert!(setup.read("chats/a.json").contains("task"));
}

#[test]
fn a_damaged_or_foreign_file_is_named_and_never_overwritten() {
    for content in [
        &b"[{\"role\": \"user\", \"cont"[..],
        b"{\"name\": \"a package\"}",
        b"[{\"sku\": 1}]",
        b"[{\"role\": \"tool\", \"content\": \"1\", \"tool_call_id\": \"a\"}]",
        b"[{\"role\": \"tool\", \"content\": \"1\"}]",
        b"[{\"role\": \"user\", \"content\": [{\"type\": \"image_url\"}]}]",
        b"\xff\xfe[\0]\0",
    ] {
        let setup = Setup::agreeable();
        setup.write("memory.json", content);
        let ran = setup.run_with_input(&[], "task\nclear\n");
        assert_eq!(ran.ended(0, &["[Warning] not saving to memory.json"]).out, "ok\n");
        assert_eq!(std::fs::read(setup.path("memory.json")).unwrap(), content);
    }
}

#[test]
fn a_file_in_use_is_left_to_its_user() {
    let setup = Setup::agreeable();
    setup.run(&["one"]).ended(0, &[]);
    let _first = Memory::open(&setup.path("memory.json")).unwrap();
    setup.run(&["two"]).ended(0, &["memory.json", "another miniagent"]);
    assert_eq!(setup.saved().len(), 2);
}

#[test]
fn a_kill_loses_only_the_step_under_way() {
    let (stalled, wait) = mpsc::channel();
    let setup = Setup::new(Server::strict(move |request| {
        match request.json()["messages"].as_array().unwrap().len() {
            2 => Response::reply(&call("calculator", json!({"expression": "6*7"}))),
            4 => loop {
                let _ = stalled.send(());
                std::thread::park();
            },
            _ => Response::reply(&say("ok")),
        }
    }));
    let mut child = setup.command(&["task"]).spawn().unwrap();
    wait.recv().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(setup.saved()[2]["content"], "42");
    assert!(!setup.run(&["go on"]).ended(0, &[]).err.contains("Warning"));
    assert_eq!(setup.saved().len(), 5);
}

#[test]
fn a_failed_save_is_a_warning_and_the_task_goes_on() {
    let setup = Setup::agreeable();
    std::fs::create_dir(setup.path(".memory.json.draft")).unwrap();
    assert_eq!(setup.run(&["task"]).ended(0, &["could not save", "memory.json"]).out, "ok\n");
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_only_the_owner_can_read_the_file() {
    use crate::harness::mode;
    let setup = Setup::agreeable();
    setup.write("real.json", "");
    std::os::unix::fs::symlink("real.json", setup.path("memory.json")).unwrap();
    setup.run(&["task"]).ended(0, &[]);
    assert!(setup.path("memory.json").is_symlink() && setup.saved().len() == 2);
    assert_eq!(mode(&setup.path("real.json")), 0o600);

    let setup = setup.set("MEMORY_PATH", "chats/a.json");
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!([mode(&setup.path("chats")), mode(&setup.path("chats/a.json"))], [0o700, 0o600]);
}

#[test]
fn a_first_run_that_reaches_no_model_leaves_nothing() {
    let setup = Setup::responding([Response::error(401, "no")]);
    setup.run(&["task"]).ended(1, &[]);
    assert_eq!(std::fs::read_dir(&setup.folder).unwrap().count(), 0);
}

#[test]
fn the_tools_cannot_reach_the_saved_conversation_or_its_lock() {
    let attempts = lesson_kit::calls([
        ("delete_file", json!({"path": "chats/a.json"})),
        ("delete_file", json!({"path": "chats/.a.json.lock"})),
        ("rename_file", json!({"source": "chats", "destination": "open"})),
        ("read_file", json!({"path": "./chats/a.json"})),
        ("list_dir", json!({"path": "chats"})),
    ]);
    let setup =
        Setup::scripted([say("ok"), attempts, say("ok")]).set("MEMORY_PATH", "chats/a.json");
    let ran = setup.run_with_input(&[], "one\ntwo\n");
    assert_eq!(ran.ended(0, &["[Observe] (empty)"]).err.matches("[Observe] Error").count(), 4);
}
