//! Ollama's own API.

use crate::harness::Setup;
use lesson_kit::{Response, Server};
use miniagent::{Client, Config, Value, json};

fn ollama(reply: impl Fn(&Value) -> Response + Send + Sync + 'static) -> Setup {
    let setup = Setup::new(Server::start(move |request| reply(&request.json())));
    let url = format!("{}/api", setup.server.url);
    setup.set("LLM_LOCAL_URL", &url)
}

fn done(message: Value, reason: &str) -> Response {
    Response::json(200, &json!({"message": message, "done": true, "done_reason": reason}))
}

/// Builds clients only. Nothing is sent to these addresses.
#[test]
fn the_port_or_the_end_of_the_address_chooses_the_api() {
    for (given, used) in [
        ("", "http://127.0.0.1:11434/api/chat"),
        ("http://localhost:11434/v1/", "http://localhost:11434/api/chat"),
        ("http://localhost:11434", "http://localhost:11434/api/chat"),
        ("http://localhost:9/api", "http://localhost:9/api/chat"),
        ("http://localhost:9/api/chat", "http://localhost:9/api/chat"),
        ("http://localhost:9/api/v1", "http://localhost:9/api/v1/chat/completions"),
        (
            "http://localhost:11434/v1/chat/completions",
            "http://localhost:11434/v1/chat/completions",
        ),
    ] {
        let mut config = Config::default();
        config.set("LLM_LOCAL_URL", given);
        assert_eq!(Client::new(&config).unwrap().url, used);
    }
}

#[test]
fn a_request_sets_the_context_forbids_dropping_and_carries_the_sampling_fields() {
    let setup = ollama(|_| done(json!({"content": "ok"}), "stop"));
    let extra = r#"{"temperature": 0.5, "max_tokens": 9, "stop": "x", "options": {"seed": 1}}"#;
    let setup = setup.set("LLM_EXTRA_BODY", extra);
    assert_eq!(setup.run(&["task"]).ended(0, &[]).out, "ok\n");

    let body = &setup.sent()[0];
    for off in ["stream", "truncate", "shift", "think"] {
        assert_eq!(body[off], false, "{off}");
    }
    let options =
        json!({"num_ctx": 16384, "temperature": 0.5, "num_predict": 9, "stop": ["x"], "seed": 1});
    assert_eq!(body["options"], options);
}

#[test]
fn calls_with_no_ids_run_and_go_back_as_objects() {
    let sum = |text| json!({"function": {"name": "calculator", "arguments": {"expression": text}}});
    let setup = ollama(move |body| match body["messages"].as_array().unwrap().len() {
        2 => done(json!({"content": "", "tool_calls": [sum("6*7"), sum("1")]}), "stop"),
        _ => done(json!({"content": "ok"}), "stop"),
    });
    setup.run(&["task"]).ended(0, &[]);

    let sent = &setup.sent()[1]["messages"];
    assert_eq!(sent[2]["tool_calls"][0]["function"], sum("6*7")["function"]);
    assert_eq!((&sent[3]["content"], &sent[3]["tool_name"]), (&json!("42"), &json!("calculator")));
    assert!(sent[3].get("tool_calls").is_none());
    assert!(setup.saved()[1]["tool_calls"][0]["function"]["arguments"].is_string());
}

#[test]
fn a_full_context_keeps_the_question_and_a_cut_answer_fails() {
    let setup = ollama(|body| match body["messages"].to_string().len() {
        ..3000 => done(json!({"content": "ok"}), "stop"),
        _ => Response::json(400, &json!({"error": "the input length exceeds the context length"})),
    });
    let turns = format!("{}\n{}\n", "one ".repeat(400), "two ".repeat(400));
    assert_eq!(setup.run_with_input(&[], &turns).ended(0, &["context is full"]).out, "ok\nok\n");
    let last = setup.sent().pop().unwrap();
    assert_eq!(last["messages"][1]["content"], "two ".repeat(400).trim());

    ollama(|_| done(json!({"content": "Once"}), "length")).run(&["task"]).ended(1, &["cut short"]);
}
