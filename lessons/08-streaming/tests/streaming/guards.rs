//! `Streaming` inside the core's guards.

use crate::{DONE, ask_model, event, guarded, model, stream, text};
use lesson_kit::{Response, Server, say};
use lesson_streaming::StopFlag;
use miniagent::{Agent, Outcome, guards, json, tools::calculator::Calculator};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

fn a_call() -> String {
    event(json!({"tool_calls": [{"id": "1", "function": {"name": "a", "arguments": "{}"}}]}))
}

#[test]
fn a_stream_that_breaks_after_text_fails_and_is_not_tried_again() {
    let server = Server::strict(|_| stream(&[text("I will"), a_call()]));
    let (reply, shown) = ask_model(&*guarded(&server));
    assert!(reply.unwrap_err().to_string().contains("closed the connection"));
    assert_eq!((shown.as_str(), server.received().len()), ("I will", 1));
}

#[test]
fn a_stream_that_breaks_before_any_text_is_tried_again_from_nothing() {
    let hidden = (text("<think>hm") + &a_call()).into_bytes();
    let half_an_event = b"data: {\"choices\": [{\"del".to_vec();
    let half_a_character = b"data: {\"choices\": [{\"delta\": {\"content\": \"\xe8\x8c".to_vec();

    for broken in [Vec::new(), hidden, half_an_event, half_a_character] {
        let tries = AtomicUsize::new(0);
        let server = Server::strict(move |_| match tries.fetch_add(1, SeqCst) {
            0 => Response::stream([broken.clone()], Duration::ZERO),
            _ => stream(&[text("Hello."), DONE.into()]),
        });
        let (reply, shown) = ask_model(&*guarded(&server));
        assert_eq!((reply.unwrap().message, shown.as_str()), (say("Hello.").message, "Hello."));
        assert_eq!(server.received().len(), 2);
    }
}

#[test]
fn a_stop_ends_the_wait_before_another_try() {
    let server = Server::strict(|_| Response::error(503, "busy").header("Retry-After", "30"));
    let stop = StopFlag::default();

    // The model has a flag of its own. So only the wait can notice this stop.
    let mut agent = Agent::new(Arc::new(model(&server, &StopFlag::default())));
    let flag = stop.clone();
    guards::attach(&mut agent, move |_, _| flag.stop());
    stop.attach(&mut agent);
    assert_eq!(agent.run("Hi"), Outcome::Stopped("interrupted".into()));
    assert_eq!(server.received().len(), 1);
}

#[test]
fn a_streaming_agent_runs_a_written_call_and_recovers_from_a_full_context() {
    let server = Server::strict(|request| {
        let messages = request.json()["messages"].take();
        let last = messages.as_array().unwrap().last().unwrap();
        let call = r#"<tool_call>{"name": "calculator", "arguments": {"expression": "6*7"}}"#;
        if request.body.len() > 5000 {
            return stream(&[format!("data: {}\n\n", json!({"error": "context_length_exceeded"}))]);
        }
        let content = if last["role"] == "tool" { last["content"].as_str().unwrap() } else { call };
        stream(&[text(content), DONE.into()])
    });
    let mut agent = Agent::new(guarded(&server));
    agent.tools.add(Calculator);
    assert!(matches!(agent.run(&"long ".repeat(2000)), Outcome::Failed(_)));
    assert_eq!(agent.run("6*7?"), Outcome::Answered("42".into()));
}
