use crate::client::{Api, Event, Events};
use lesson_kit::{Scripted, call, say};
use miniagent::{Value, json};
use std::sync::{Mutex, mpsc};

fn deltas_of(events: &[Event], name: &str) -> String {
    let deltas = events.iter().filter(|event| event.name == name);
    deltas.map(|event| event.data["data"]["delta"].as_str().unwrap()).collect()
}

#[test]
fn a_subagent_resumes_its_session_once_and_a_reconnection_has_no_gap() {
    let api = Api::stand_in();
    api.chat("a", "Start a subagent for 0 seconds");
    let mut seen: Vec<Event> =
        api.listen("/sessions/a/events/stream?after_seq=0").take(3).collect();
    let header = [("last-event-id", seen[2].id.as_str())];
    let mut rest = Events::of(api.send("GET /sessions/a/events/stream?after_seq=0", &header, b""));
    while seen.last().unwrap().name != "assistant_done" {
        seen.push(rest.next().unwrap());
    }
    let numbers: Vec<i64> = seen.iter().map(|event| event.id.parse().unwrap()).collect();
    assert!(numbers.is_sorted_by(|a, b| a < b), "{numbers:?}");
    let without_deltas = |events: &[Event]| -> Vec<Value> {
        let others = events.iter().filter(|event| !event.name.ends_with("delta"));
        others.map(|event| event.data.clone()).collect()
    };
    let mut replay = api.listen("/sessions/a/events/stream?after_seq=0");
    let mut stored = vec![replay.next().unwrap()];
    while stored.last().unwrap().name != "assistant_done" {
        stored.push(replay.next().unwrap());
    }
    assert_eq!(without_deltas(&seen), without_deltas(&stored));
    assert_eq!(deltas_of(&seen, "subagent_delta"), deltas_of(&stored, "subagent_delta"));
    assert_eq!(deltas_of(&seen, "assistant_delta"), deltas_of(&stored, "assistant_delta"));
    let text = deltas_of(&seen, "assistant_delta");
    assert!(text.ends_with("There are 0 tins in stock."), "{text}");

    let item = api.get("/sessions/a/subagents/sub-1");
    assert_eq!((&item["phase"], &item["ok"]), (&json!("done"), &json!(true)));
    assert_eq!(item["tool_events"][0]["name"], "calculator");
    assert_eq!(api.get("/sessions/a/subagents?phase=done")["items"], json!([item]));
    assert_eq!(api.get("/sessions/a/subagents?phase=running")["items"], json!([]));
    let spawned = &seen.iter().find(|event| event.name == "subagent_spawned").unwrap().id;
    let page = api.get(&format!("/sessions/a/subagents/sub-1/events?after_seq={spawned}&limit=1"));
    assert_eq!(page["events"].as_array().unwrap().len(), 1);
    assert_eq!(page["events"][0]["event_type"], "subagent_phase_changed");

    // With no number given, a stream starts from now.
    let mut fresh = api.listen("/sessions/a/events/stream");
    api.chat("a", "Echo hi");
    assert_eq!(fresh.next().unwrap().name, "chat_started");
    let stored = api.get("/sessions/a/messages");
    let automatic =
        stored["messages"].as_array().unwrap().iter().filter(|m| m["automatic"] == true);
    assert_eq!(automatic.count(), 1);
}

#[test]
fn a_result_that_comes_while_the_parent_is_idle_resumes_it() {
    let (release, gate) = mpsc::channel();
    let gate = Mutex::new(gate);
    let api = Api::with(Scripted::from_fn(move |request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => call("spawn", json!({"task": "Count"})),
            "Count" => gate.lock().unwrap().recv().map(|()| say("12"))?,
            last => say(last),
        })
    }));
    api.chat("a", "Go");
    let mut events = api.listen("/sessions/a/events/stream");
    release.send(()).unwrap();
    let done = events.until("assistant_done");
    assert!(done["data"]["content"].as_str().unwrap().ends_with("is done: 12"));
}

#[test]
fn a_subagent_ends_with_cancel_or_stop_and_delete_ends_the_stream() {
    let api = Api::stand_in();
    for (session, route) in [("a", "subagents/sub-1/cancel"), ("b", "stop")] {
        api.chat(session, "Start a subagent for 999 seconds");
        let mut events = api.listen(&format!("/sessions/{session}/events/stream"));
        api.call(&format!("POST /sessions/{session}/{route}"), Value::Null);
        assert_eq!(events.until("subagent_cancelled")["task_id"], "sub-1");
        api.call(&format!("DELETE /sessions/{session}"), Value::Null);
        assert_eq!(events.count(), 0);
    }
}
