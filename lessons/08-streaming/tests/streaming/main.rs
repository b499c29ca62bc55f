mod guards;
mod ollama;
mod stopping;
#[cfg(unix)]
mod terminal;
mod wire;

use lesson_kit::{Response, Server};
use lesson_streaming::{StopFlag, Streaming};
use miniagent::{Client, Config, Message, Model, Reply, Request, Result, Role, Value, json};
use std::{sync::Arc, time::Duration};

const DONE: &str = "data: [DONE]\n\n";
const KEY: &str = "sk-not-for-printing";

fn event(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta}]}))
}

fn text(piece: &str) -> String {
    event(json!({"content": piece}))
}

fn stream(events: &[String]) -> Response {
    Response::stream(events.to_vec(), Duration::ZERO)
}

fn config(server: &Server) -> Config {
    let mut config = Config::default();
    config.set("LLM_LOCAL_URL", &server.url);
    config.set("LLM_API_KEY", KEY);
    config
}

fn model(server: &Server, stop: &StopFlag) -> Streaming {
    Streaming::new(Client::new(&config(server)).unwrap(), stop.clone())
}

fn guarded(server: &Server) -> Arc<dyn Model> {
    miniagent::guards::around(Arc::new(model(server, &StopFlag::default())), Box::new(|_, _| {}))
}

/// The reply, and the text that was shown on the way.
fn ask_model(model: &dyn Model) -> (Result<Reply>, String) {
    let request = Request { messages: vec![Message::new(Role::User, "Hi")], tools: vec![] };
    let mut shown = String::new();
    let reply = model.chat(&request, &mut |piece| {
        shown += piece;
        Ok(())
    });
    (reply, shown)
}
