use crate::{config, contents, id, open, open_with};
use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_kit::{Response, Scripted, Server, call, calls, say, tempdir, with_usage};
use lesson_sessions::{Parts, Store};
use miniagent::{Outcome, Request, json};
use std::fs;
use std::sync::{Mutex, mpsc};

fn has_tool(request: &Request, name: &str) -> bool {
    request.tools.iter().any(|tool| tool["name"] == name)
}

#[test]
fn a_reopened_session_has_its_own_history_and_workspace_and_shares_the_notes() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let step = calls([
        ("write_file", json!({"path": "a.txt", "content": "tea"})),
        ("remember", json!({"fact": "We close on Mondays"})),
        ("no_such_tool", json!({})),
    ]);
    open(&store, "a", Scripted::new([with_usage(step, 7, 3), say("Done")])).turn("Write");
    let oks: Vec<bool> = store.messages(&id("a")).unwrap().iter().map(|row| row.ok).collect();
    assert_eq!(oks, [true, true, true, true, false, true]);
    assert_eq!(store.summary(&id("a")).unwrap().usage.prompt_tokens, 7);
    assert!(folder.path().join("workspaces/a/a.txt").exists());

    for (name, length, found) in [("a", 8, true), ("b", 2, false)] {
        let model = Scripted::new([call("read_file", json!({"path": "a.txt"})), say("Read")]);
        open(&store, name, model.clone()).turn("Read");
        let requests = model.requests();
        assert_eq!(requests[0].messages.len(), length);
        assert!(requests[0].messages[0].content.contains("We close on Mondays"));
        assert_eq!(requests[1].messages.last().unwrap().content.contains("tea"), found);
    }
}

#[test]
fn a_child_has_the_parents_tools_except_spawn_and_its_run_is_stored_and_traced() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let model = Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => call("spawn", json!({"task": "Count"})),
            "Count" => call("calculator", json!({"expression": "6*7"})),
            _ => say("Done"),
        })
    });
    let mut config = config(&store);
    config.set("TRACE_DIR", &folder.path().join("traces").to_string_lossy());
    let mut session = open_with(&config, &store, "a", model.clone());
    session.turn("Go");
    let notice = session.subagents.wait_for_notice().unwrap();
    assert!(!store.subagents(&id("a")).unwrap()[0].child.delivered, "it is not in the history yet");
    session.resume(&notice);
    assert!(store.subagents(&id("a")).unwrap()[0].child.delivered);

    let child = model.requests().into_iter().find(|request| !has_tool(request, "spawn")).unwrap();
    let tools = "current_time remember edit_file exec read_document read_skill fetch_page";
    assert!(tools.split(' ').all(|name| has_tool(&child, name)));
    let events = store.events(&id("a"), None, 0, 100).unwrap();
    let names: Vec<&str> = events.iter().map(|event| &event.name["subagent_".len()..]).collect();
    let wanted = "spawned phase_changed tool_call_started tool_call_finished iteration_completed \
        iteration_completed completed";
    assert_eq!(names.join(" "), wanted);
    assert_eq!(fs::read_dir(folder.path().join("traces")).unwrap().count(), 2);
}

#[test]
fn the_repeat_guard_the_budget_and_compaction_are_all_in_force() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let stuck = || {
        Scripted::from_fn(|_| Ok(with_usage(call("calculator", json!({"expression": "1"})), 9, 1)))
    };
    let outcome = open(&store, "a", stuck()).turn("Go");
    assert!(matches!(outcome, Outcome::Stopped(why) if why.contains("repeating")));

    let mut settings = config(&store);
    settings.set("BUDGET_TOKENS", "10");
    let outcome = open_with(&settings, &store, "b", stuck()).turn("Go");
    assert!(matches!(outcome, Outcome::Stopped(why) if why.contains("BUDGET_TOKENS")));

    let mut settings = config(&store);
    settings.set("CONTEXT_TOKENS", "8000");
    let model =
        Scripted::from_fn(|request| Ok(say(if request.tools.is_empty() { "GIST" } else { "Ok" })));
    let mut session = open_with(&settings, &store, "c", model.clone());
    (0..6).for_each(|_| _ = session.turn(&"tea ".repeat(1000)));
    assert!(model.requests().pop().unwrap().messages[0].content.contains("GIST"));
    assert_eq!(contents(&store, "c").len(), 12);
}

#[test]
fn a_stop_does_not_wait_for_a_search_that_never_answers() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let (stop, (_never, hang)) = (StopFlag::default(), mpsc::channel::<()>());
    let (flag, hang) = (stop.clone(), Mutex::new(hang));
    let search = Server::start(move |_| {
        flag.stop();
        let _ = hang.lock().unwrap().recv();
        Response::hang_up()
    });
    let mut config = config(&store);
    config.set("SEARCH_URL", &search.url);
    let model = Scripted::new([call("web_search", json!({"query": "tea"}))]);
    let parts = Parts::new(&config, Some(model), folder.path(), |_, _| {}).unwrap();
    let workspace = config.jail().unwrap();
    let (mut agent, ..) =
        parts.full_agent(&workspace, &stop, Approval::nobody(), |_, _| Ok(())).unwrap();
    assert!(matches!(agent.run("Search"), Outcome::Stopped(_)));
    assert_eq!(agent.memory.messages[2].content, "Error: interrupted");
}

#[test]
fn a_step_that_could_not_be_saved_goes_in_with_the_next() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut session = open(&store, "a", Scripted::new([say("Both")]));
    let other = rusqlite::Connection::open(folder.path().join("sessions.db")).unwrap();
    let full =
        "CREATE TRIGGER full BEFORE INSERT ON messages BEGIN SELECT RAISE(ABORT, 'full'); END";
    other.execute_batch(full).unwrap();
    assert!(matches!(session.turn("One"), Outcome::Failed(why) if why.contains("could not save")));
    other.execute_batch("DROP TRIGGER full").unwrap();
    session.turn("Two");
    assert_eq!(contents(&store, "a"), ["One", "Two", "Both"]);
}
