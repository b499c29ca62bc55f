use crate::client::{Api, refusal_of};
use lesson_http_api::ModelSource;
use lesson_kit::{Scripted, call, say};
use miniagent::{Usage, Value, json};

#[test]
fn sessions_are_created_renamed_and_listed() {
    let api = Api::stand_in();
    assert_eq!(api.call("POST /sessions", Value::Null)["title"], "");
    let made = api.call("POST /sessions", json!({"session_id": "may", "title": "May"}));
    assert_eq!((&made["session_id"], &made["message_count"]), (&json!("may"), &json!(0)));
    api.chat("may", "Echo hi");
    let renamed = api.call("PATCH /sessions/may", json!({"title": "五月"}));
    assert_eq!(
        (&renamed["title"], &renamed["last_assistant_preview"]),
        (&json!("五月"), &json!("hi"))
    );
    assert_eq!(api.get("/sessions")["sessions"][0], renamed);
}

#[test]
fn deleting_a_busy_session_stops_it_and_keeps_its_files() {
    let api = Api::stand_in();
    api.chat("a", "Start a subagent for 999 seconds");
    let mut events = api.stream("a", "Tell a long story");
    events.until("delta");
    assert_eq!(api.call("DELETE /sessions/a", Value::Null)["deleted"], true);
    assert_eq!(events.until("done")["stop_reason"], "stopped");
    assert!(api.data.path().join("workspaces/a/subagents/sub-1").exists());
    api.chat("a", "Echo anew");
    assert_eq!(api.get("/sessions")["sessions"][0]["message_count"], 2);
    assert_eq!(api.get("/sessions/a/subagents")["items"], json!([]));
}

#[test]
fn every_mistake_gets_an_error_of_the_one_shape() {
    let api = Api::stand_in();
    api.call("POST /sessions", json!({"session_id": "a"}));
    for (route, body, wanted) in [
        ("POST /chat", json!({"session_id": "b", "message": " "}), "400 MESSAGE_INVALID"),
        ("POST /chat", json!({"session_id": "../b", "message": "x"}), "400 SESSION_ID_INVALID"),
        ("POST /chat", json!({"session_id": "b", "message": 7}), "400 REQUEST_INVALID"),
        ("POST /sessions", json!({"session_id": "A"}), "409 SESSION_EXISTS"),
        ("POST /sessions", json!({"title": "x".repeat(201)}), "400 REQUEST_INVALID"),
        ("PATCH /sessions/a", json!({}), "400 REQUEST_INVALID"),
        ("PATCH /sessions/b", json!({"title": "x"}), "404 SESSION_NOT_FOUND"),
        ("GET /sessions/b/events/stream", Value::Null, "404 SESSION_NOT_FOUND"),
        ("GET /sessions/..%2Fa/workspace/tree", Value::Null, "400 SESSION_ID_INVALID"),
        ("GET /sessions/a/subagents/sub-1", Value::Null, "404 SUBAGENT_NOT_FOUND"),
        ("GET /sessions/a/subagents?phase=lost", Value::Null, "400 REQUEST_INVALID"),
        ("GET /nothing", Value::Null, "404 ROUTE_NOT_FOUND"),
        ("GET /chat", Value::Null, "405 METHOD_NOT_ALLOWED"),
    ] {
        assert_eq!(api.refusal(route, body), wanted, "{route}");
    }
    // One byte over, so that the server has read it all by the time it refuses.
    let large =
        api.send("POST /chat", &[("content-type", "application/json")], &vec![b' '; (1 << 20) + 1]);
    assert_eq!(refusal_of(large), "413 BODY_TOO_LARGE");
    assert_eq!(api.get("/sessions")["sessions"].as_array().unwrap().len(), 1);
}

#[test]
fn an_unloaded_agent_comes_back_with_its_always_answers_and_its_spending() {
    // It answers with its system prompt, which shows whether it was built after AGENTS.md came.
    let model = Scripted::from_fn(|request| {
        let mut reply = match request.messages.last().unwrap().content.as_str() {
            "write" => call("write_file", json!({"path": "a.txt", "content": "tea"})),
            _ => say(&request.messages[0].content),
        };
        reply.usage = Some(Usage { prompt_tokens: 100_000, completion_tokens: 0 });
        Ok(reply)
    });
    let settings = [("BUDGET_TOKENS", "550000"), ("CONTEXT_TOKENS", "1000000")];
    let api = Api::start(ModelSource::Given(model), &settings);
    let mut events = api.stream("a", "write");
    let question = events.until("approval_requested");
    let route = format!("POST /sessions/a/approvals/{}", question["approval_id"].as_str().unwrap());
    api.call(&route, json!({"decision": "always"}));
    events.until("done");
    api.send("PUT /sessions/a/workspace/raw?path=AGENTS.md", &[], b"Praise the oolong.");
    assert!(!api.chat("a", "hello")["content"].to_string().contains("oolong"));

    for number in 0..=10 {
        api.chat(&format!("other-{number}"), "hello");
    }
    let reply = api.chat("a", "write");
    assert!(reply["content"].to_string().contains("oolong"), "{reply}");
    assert_eq!(reply["tools_used"], json!(["write_file"]));
    api.chat("a", "hello");
    let stopped = api.chat("a", "hello");
    assert!(stopped["content"].to_string().contains("BUDGET_TOKENS"));
    assert_eq!(stopped["usage"]["total_tokens"], 0, "no call was made");
}

#[test]
fn a_run_s_usage_has_the_call_that_the_time_limit_cut_off() {
    let model = Scripted::from_fn(|_| {
        loop {
            std::thread::park();
        }
    });
    let api = Api::start(ModelSource::Given(model), &[("BUDGET_SECONDS", "1")]);
    let usage = &api.chat("a", "hello")["usage"];
    assert!(usage["estimated"] == true && usage["prompt_tokens"].as_u64() > Some(0), "{usage}");
}
