//! The stored log, and the WebSocket that sends it.

use crate::client::Api;
use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{Scripted, call, offline_config, say, tempdir};
use lesson_sessions::{SessionId, Store};
use miniagent::{Value, json};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use tungstenite::client::IntoClientRequest;

/// Each entry's event and data.
pub fn log(api: &Api, session: &str) -> Vec<(String, Value)> {
    let mut entries = Vec::new();
    for entry in api.get(&format!("/sessions/{session}/log"))["entries"].as_array().unwrap() {
        entries.push((entry["event"].as_str().unwrap().to_string(), entry["data"].clone()));
    }
    entries
}

pub fn names(entries: &[(String, Value)]) -> String {
    entries.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_log_keeps_a_reply_whole_and_not_in_pieces() {
    let api = Api::stand_in();
    api.chat("a", "Compute 6*7");
    let entries = log(&api, "a");
    let call = "tool_call_started tool_call_running tool_call_finished";
    assert_eq!(names(&entries), format!("run_started reply {call} reply done"));
    assert_eq!(entries[4].1["state"], "done");
    assert_eq!(entries[5].1["text"], "6*7 = 42");
}

#[test]
fn messages_that_came_another_way_enter_the_log_once() {
    let api = Api::stand_in();
    let exec = json!({"name": "exec", "arguments": r#"{"command": "false"}"#});
    let messages = json!([
        {"role": "user", "content": "Test it\n\nPlan:\n- Run\n- Report"},
        {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": exec}]},
        {"role": "tool", "tool_call_id": "c", "content": "Exit code 1"},
        {"role": "assistant", "content": "It fails."},
        {"role": "user", "content": "Why?"},
    ]);
    let file = api.data.path().join("memory.json");
    fs::write(&file, messages.to_string()).unwrap();
    let terminal = Store::open(api.data.path()).unwrap();
    terminal.import(&file, Some(&SessionId::new("old").unwrap())).unwrap();

    let entries = log(&api, "old");
    let first = "run_started reply tool_call_started tool_call_finished reply done";
    assert_eq!(names(&entries), format!("{first} run_started done"));
    assert_eq!(entries[0].1["message"], messages[0]["content"]);
    assert_eq!(entries[3].1["failure"], "exit code 1");

    api.chat("old", "Echo hi");
    assert_eq!(names(&log(&api, "old")), format!("{} run_started reply done", names(&entries)));
}

#[test]
fn a_retry_goes_on_from_the_failed_step_and_repeats_nothing() {
    let broken = AtomicBool::new(true);
    let api = Api::with(Scripted::from_fn(move |request| {
        match request.messages.last().unwrap().content.as_str() {
            "Go" => Ok(call("calculator", json!({"expression": "6*7"}))),
            _ if broken.swap(false, SeqCst) => Err("no server".into()),
            result => Ok(say(result)),
        }
    }));
    api.stream("a", "Go").until("error");
    let retried = api.call("POST /sessions/a/retry", Value::Null);
    let path = format!("/sessions/a/run/stream?run_id={}", retried["run_id"].as_str().unwrap());
    assert_eq!(api.listen(&path).until("done")["content"], "42");
    assert_eq!(api.get("/sessions/a/messages")["messages"].as_array().unwrap().len(), 3);
    assert_eq!(api.refusal("POST /sessions/a/retry", Value::Null), "409 NOTHING_TO_RETRY");
}

#[test]
fn a_subagent_asks_unless_its_parent_could_not() {
    let api = Api::with(Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => call("spawn", json!({"task": "Write", "label": "Clerk"})),
            "Write" => call("write_file", json!({"path": "a.txt", "content": "tea"})),
            _ => say("Done."),
        })
    }));
    api.chat("whole", "Go");
    let mut events = api.listen("/sessions/whole/events/stream?after_seq=0");
    assert_eq!(events.until("subagent_tool_call_finished")["data"]["state"], "refused");

    api.stream("a", "Go").until("done");
    let mut events = api.listen("/sessions/a/events/stream?after_seq=0");
    let question = events.until("subagent_approval_requested")["data"].clone();
    assert_eq!(question["subagent"]["label"], "Clerk");
    assert_eq!(api.get("/sessions/a/approvals")["questions"], json!([question]));
    assert_eq!(api.call("PATCH /sessions/a", json!({"title": "A"}))["state"], "waiting");

    api.call("POST /sessions/a/subagents/sub-1/cancel", Value::Null);
    events.until("subagent_cancelled");
    assert_eq!(api.get("/sessions/a/approvals")["questions"], json!([]));
    assert!(!api.data.path().join("workspaces/a/subagents/sub-1/a.txt").exists());
}

#[test]
fn the_socket_goes_on_from_a_place_and_has_the_guard() {
    let api = Api::stand_in();
    api.chat("a", "Echo one");
    let seen = api.get("/sessions/a/log")["entries"].as_array().unwrap().last().unwrap().clone();
    api.chat("a", "Echo two");

    let url = api.url.replace("http", "ws");
    let url = format!("{url}/watch?session_id=a&after_entry={}", seen["id"]);
    let mut request = url.into_client_request().unwrap();
    request.headers_mut().insert("authorization", format!("Bearer {}", api.token).parse().unwrap());
    let (mut socket, _) = tungstenite::connect(request.clone()).unwrap();
    let mut next = || -> Value { socket.read().unwrap().to_text().unwrap().parse().unwrap() };
    let update = next();
    assert_eq!(update["entries"][0]["data"]["message"], "Echo two");
    assert_eq!(update["sessions"][0]["state"], "idle");
    api.call("DELETE /sessions/a", Value::Null);
    assert_eq!(next()["error"]["code"], "SESSION_NOT_FOUND");

    request.headers_mut().insert("origin", "http://tea.example".parse().unwrap());
    let refused = tungstenite::connect(request).err().unwrap();
    assert!(refused.to_string().contains("403"), "{refused}");
}

#[test]
fn a_second_server_cannot_use_the_same_data() {
    let data = tempdir().unwrap();
    let mut options = Options::new(data.path());
    options.port = 0;
    options.log = |_, _| {};
    let bind = || Server::bind(&offline_config(data.path()), ModelSource::StandIn, &options);
    let _first = bind().unwrap();
    assert!(bind().err().unwrap().to_string().contains("another --data"));
}
