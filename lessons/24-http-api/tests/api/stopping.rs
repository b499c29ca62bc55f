//! What Stop ends and undo puts back, and what the model and the user know afterwards.

use crate::chat::decide;
use crate::client::Api;
use lesson_kit::{Scripted, call, calls, say};
use miniagent::{Value, json};
use std::{fs, thread, time::Duration};

const WAIT: &str = if cfg!(windows) { "ping -n 600 127.0.0.1" } else { "sleep 600" };

fn eventually(is_true: impl Fn() -> bool) {
    let came = (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        is_true()
    });
    assert!(came, "it did not happen within a minute");
}

#[test]
fn a_background_command_is_listed_and_ends_by_its_number_or_by_stop() {
    let api = Api::with(Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => call("exec", json!({"command": WAIT, "timeout": 600, "yield_time_ms": 1})),
            _ => say("Started."),
        })
    }));
    let commands = || api.get("/sessions/a/commands")["commands"].clone();
    for _ in 0..2 {
        let mut events = api.stream("a", "Go");
        decide(&api, &mut events, "allow");
        events.until("done");
    }
    // An agent with a command is not idle, so newer chats do not push it out.
    for number in 0..12 {
        api.chat(&format!("other-{number}"), "Hi");
    }
    assert_eq!(commands(), json!([{"id": 1, "command": WAIT}, {"id": 2, "command": WAIT}]));

    assert_eq!(api.call("DELETE /sessions/a/commands/1", Value::Null)["ended"], true);
    assert_eq!(api.call("DELETE /sessions/a/commands/9", Value::Null)["ended"], false);
    eventually(|| commands() == json!([{"id": 2, "command": WAIT}]));
    assert_eq!(api.call("POST /sessions/a/stop", Value::Null)["stopped"], true);
    eventually(|| commands() == json!([]));
}

#[test]
fn a_stopped_answer_is_in_the_messages_and_its_tokens_are_an_estimate() {
    let api = Api::stand_in();
    assert_eq!(api.chat("a", "Echo hi")["usage"]["estimated"], false);
    let total = || api.get("/sessions")["sessions"][0]["total_usage"].clone();
    let before = total();
    assert_eq!(before["estimated"], false);

    let mut events = api.stream("a", "Tell a long story");
    events.until("delta");
    api.call("POST /sessions/a/stop", Value::Null);
    let usage = events.until("done")["usage"].clone();
    assert!(usage["estimated"] == true && usage["completion_tokens"].as_u64() > Some(0));
    let tokens = |usage: &Value| usage["total_tokens"].as_u64().unwrap();
    assert_eq!(tokens(&total()), tokens(&before) + tokens(&usage));
    assert_eq!(total()["estimated"], true);

    let entries = crate::log::log(&api, "a");
    let seen = entries[entries.len() - 2].1["text"].as_str().unwrap();
    let stored = api.get("/sessions/a/messages")["messages"][3].clone();
    assert_eq!(stored["content"], format!("{seen}\n\n[Stopped here.]"));
}

#[test]
fn a_cancelled_subagents_calls_end_in_their_true_states_and_the_model_is_told() {
    let model = Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => call("spawn", json!({"task": "Work"})),
            "Work" => calls([
                ("exec", json!({"command": "echo one"})),
                ("exec", json!({"command": format!("echo two > begun && {WAIT}")})),
                ("exec", json!({"command": "echo three"})),
            ]),
            _ => say("Fine."),
        })
    });
    let api = Api::with(model.clone());
    api.stream("a", "Go").until("done");
    let mut events = api.listen("/sessions/a/events/stream?after_seq=0");
    let asked = events.until("subagent_approval_requested")["data"]["approval_id"].clone();
    let route = format!("POST /sessions/a/approvals/{}", asked.as_str().unwrap());
    api.call(&route, json!({"decision": "always"}));
    eventually(|| api.data.path().join("workspaces/a/subagents/sub-1/begun").exists());

    api.call("POST /sessions/a/subagents/sub-1/cancel", Value::Null);
    for state in ["done", "stopped", "not run"] {
        assert_eq!(events.until("subagent_tool_call_finished")["data"]["state"], state);
    }
    assert_eq!(events.until("subagent_cancelled")["data"]["stop_reason"], "stopped");
    eventually(|| api.get("/sessions")["sessions"][0]["state"] == "idle");

    api.chat("a", "Well?");
    let sent = model.requests().pop().unwrap().messages;
    assert!(sent.iter().any(|message| message.content.contains("was cancelled")), "{sent:?}");
}

#[test]
fn undo_puts_a_file_back_even_after_the_agent_was_unloaded_and_is_in_the_log() {
    let api = Api::stand_in();
    let file = api.data.path().join("workspaces/a/a.txt");
    let undo = || api.call("POST /sessions/a/undo", Value::Null)["message"].clone();
    api.call("POST /sessions", json!({"session_id": "a"}));
    assert_eq!(undo(), "There is nothing to undo.");
    fs::write(&file, "mine").unwrap();

    for newer_chats in [0, 12] {
        let mut events = api.stream("a", "Write two to a.txt");
        assert_eq!(api.refusal("POST /sessions/a/undo", Value::Null), "409 SESSION_BUSY");
        decide(&api, &mut events, "allow");
        events.until("done");
        assert_eq!(fs::read_to_string(&file).unwrap(), "two");
        for number in 0..newer_chats {
            api.chat(&format!("other-{number}"), "Echo hi");
        }

        let message = undo();
        assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
        let last = crate::log::log(&api, "a").pop().unwrap();
        assert_eq!(last, ("undone".to_string(), json!({"message": message})));
    }
    let summary = api.call("PATCH /sessions/a", json!({"title": "A"}));
    assert_eq!(summary["last_user_message"], "Write two to a.txt");
}
