use super::Fallback;
use lesson_kit::{Scripted, call, say};
use miniagent::tools::calculator::Calculator;
use miniagent::{Message, Model, Reply, Request, Result, Role, Tool, json};
use std::sync::Arc;

fn failing(reason: &'static str) -> Arc<Scripted> {
    Scripted::from_fn(move |_| Err(reason.into()))
}

/// Sends a request with two messages and one tool.
fn ask(first: Arc<Scripted>, second: Arc<Scripted>) -> Result<Reply> {
    let messages = vec![Message::new(Role::System, "Be brief."), Message::new(Role::User, "Hi")];
    let request = Request { messages, tools: vec![Calculator.spec()] };
    Fallback { first, second }.chat(&request, &mut |_| Ok(()))
}

#[test]
fn if_the_first_model_replies_the_second_is_not_asked() {
    let first = Scripted::new([say("one")]);
    let second = Scripted::new([say("two")]);
    let reply = ask(first.clone(), second.clone()).expect("return the first model's reply");

    assert!(reply.message.content == "one", "return the first model's reply");
    assert!(first.requests().len() == 1, "every request costs money, so ask `first` only once");
    assert!(second.requests().is_empty(), "every request costs money, so don't ask `second` here");
}

#[test]
fn if_the_first_model_fails_the_second_gets_the_whole_request() {
    let second = Scripted::new([call("calculator", json!({"expression": "1+1"}))]);
    let Ok(reply) = ask(failing("no credit"), second.clone()) else {
        panic!("`first` failed. Don't return its error: ask `second`");
    };

    let sent = &second.requests()[0];
    let whole = sent.messages.len() == 2 && sent.tools.len() == 1;
    assert!(whole, "pass `request` on as it is, with `chat`. `ask` would drop its tools");
    assert!(reply.message.tool_calls.len() == 1, "return the second model's reply as it is");
}

#[test]
fn if_both_fail_the_error_gives_both_causes() {
    let Err(error) = ask(failing("no credit"), failing("no network")) else {
        panic!("both models failed, so return an `Err`");
    };

    let text = error.to_string();
    let both = text.contains("no credit") && text.contains("no network");
    assert!(both, "the causes were \"no credit\" and \"no network\", but the error is {text:?}");
}
