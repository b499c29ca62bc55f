//! Ollama's own API. The recordings are from Ollama 0.24.0, with a granite model.

use crate::{ask_model, config, stream};
use lesson_kit::Server;
use lesson_streaming::{StopFlag, Streaming};
use miniagent::{Client, Reply, Result, Value, json, model::decode::decode};

/// The reply, the text that was shown, and the body that was sent.
fn ask(lines: &str) -> (Result<Reply>, String, Value) {
    let lines = [lines.to_string()];
    let server = Server::start(move |_| stream(&lines));
    let mut config = config(&server);
    config.set("LLM_LOCAL_URL", &format!("{}/api", server.url));
    let model = Streaming::new(Client::new(&config).unwrap(), StopFlag::default());
    let (reply, shown) = ask_model(&model);
    (reply, shown, server.received()[0].json())
}

fn line(message: Value) -> String {
    format!("{}\n", json!({"message": message, "done": false}))
}

fn summaries(reply: &Reply) -> Vec<String> {
    reply.message.tool_calls.iter().map(|call| call.summary()).collect()
}

#[test]
fn recorded_calls_are_what_the_server_sent_whole() {
    let (reply, _, sent) = ask(include_str!("recorded/ollama-api-calls.ndjson"));
    let whole = decode(include_str!("recorded/ollama-api-calls.json")).unwrap();
    let reply = reply.unwrap();
    assert_eq!((summaries(&reply), reply.usage), (summaries(&whole), whole.usage));
    assert!(!reply.message.tool_calls.is_empty() && reply.usage.is_some());

    assert_eq!((&sent["stream"], &sent["truncate"]), (&json!(true), &json!(false)));
    assert_eq!(sent["options"], json!({"num_ctx": 16384}));
    assert!(sent["stream_options"].is_null());
}

#[test]
fn recorded_text_is_shown_and_needs_its_last_line() {
    let recorded = include_str!("recorded/ollama-api-text.ndjson");
    let (reply, shown, _) = ask(recorded);
    assert!(shown.to_lowercase().contains("green"), "{shown}");
    assert_eq!(reply.unwrap().message.content, shown);

    let (unfinished, _) = recorded.trim().rsplit_once('\n').unwrap();
    assert!(ask(unfinished).0.unwrap_err().to_string().contains("ended early"));
}

#[test]
fn calls_with_no_ids_stay_apart_also_in_the_last_line() {
    let call = |n| json!({"tool_calls": [{"function": {"name": "a", "arguments": {"n": n}}}]});
    let last = json!({"message": call(2), "done": true});
    let reply = ask(&format!("{}{last}", line(call(1)))).0.unwrap();
    assert_eq!(summaries(&reply), [r#"a({"n":1})"#, r#"a({"n":2})"#]);
}

#[test]
fn thinking_is_gathered_and_a_cut_or_an_error_is_noticed() {
    let thinking = line(json!({"thinking": "Let me "})) + &line(json!({"thinking": "see"}));
    let cut = json!({"message": {"content": "Hi"}, "done": true, "done_reason": "length"});
    let (reply, shown, _) = ask(&format!("{thinking}{cut}"));
    let reply = reply.unwrap();
    assert_eq!((shown.as_str(), reply.cut_short), ("Hi", true));
    assert_eq!(reply.message.extra["thinking"], "Let me see");

    let error = ask(&format!("{thinking}{}", json!({"error": "out of memory"}))).0.unwrap_err();
    assert!(error.to_string().contains("out of memory"), "{error}");
}
