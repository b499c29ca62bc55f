mod stopping;
#[cfg(unix)]
mod terminal;
mod wire;

use lesson_kit::{Response, Server};
use lesson_streaming::{StopFlag, Streaming};
use miniagent::{Config, Value, json, model::client::Client};
use std::{env, process::Command, thread, time::Duration};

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

/// This very test in a process of its own, for what prints or takes signals. `None` in that one.
fn own_process() -> Option<Command> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--quiet"]);
    command.env("OWN_PROCESS", "yes").env("NO_COLOR", "1");
    env::var_os("OWN_PROCESS").is_none().then_some(command)
}
