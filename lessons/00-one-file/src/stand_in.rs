//! A real HTTP server on this computer, with a few rules in place of a model.

use crate::{faults, items, program::Settings, rules, text};
use lesson_kit::{Received, Response, Server};
use serde_json::{Value, json};
use std::io::Write;
use std::sync::{Arc, Mutex};

pub use faults::KEY;
pub const MODEL: &str = "stand-in";
/// Each line that the server prints starts with this.
pub const LABEL: &str = "[Server]";
/// A program with no bound would go on without end, so here the server has one.
pub const MAX_REQUESTS: usize = 30;

/// One request, and what came of it.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub request: Value,
    /// The whole response, or why the request was refused.
    pub response: Result<Value, String>,
}

/// How much the server prints about each request.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Roles,
    WholeJson,
}

pub struct StandIn {
    pub settings: Settings,
    exchanges: Arc<Mutex<Vec<Exchange>>>,
}

impl StandIn {
    /// It listens on a free loopback port until the process ends, and prints to `log`.
    pub fn start(log: impl Write + Send + 'static, detail: Detail) -> StandIn {
        let exchanges: Arc<Mutex<Vec<Exchange>>> = Arc::default();
        let record = exchanges.clone();
        let log = Mutex::new(log);

        let server = Server::start(move |received| {
            let mut record = record.lock().unwrap();
            let exchange =
                Exchange { request: received.json(), response: respond(received, &record) };
            let _ = writeln!(log.lock().unwrap(), "{}", describe(&exchange, detail));
            record.push(exchange.clone());

            match exchange.response {
                Ok(response) => Response::json(200, &response),
                Err(reason) => Response::error(400, &reason),
            }
        });

        let url = format!("{}{}", server.url, faults::PATH);
        let extra_body = "{}".to_string();
        let settings = Settings { url, model: MODEL.to_string(), key: KEY.to_string(), extra_body };
        StandIn { settings, exchanges }
    }

    /// Oldest first.
    pub fn exchanges(&self) -> Vec<Exchange> {
        self.exchanges.lock().unwrap().clone()
    }
}

fn respond(received: &Received, earlier: &[Exchange]) -> Result<Value, String> {
    faults::check(received)?;
    let request = received.json();

    if times_asked(&request, earlier) >= MAX_REQUESTS {
        let problem = format!("this question has had {MAX_REQUESTS} requests");
        return Err(format!("{problem}. End the loop at the answer, or after 10 steps"));
    }

    let message = rules::reply(&request);
    let finish_reason = if message["tool_calls"].is_null() { "stop" } else { "tool_calls" };
    Ok(json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

/// How many requests in a row have been about the same question as this one.
fn times_asked(request: &Value, earlier: &[Exchange]) -> usize {
    let asked = questions(request);
    earlier.iter().rev().take_while(|exchange| questions(&exchange.request) == asked).count()
}

fn questions(request: &Value) -> Vec<&Value> {
    items(&request["messages"]).iter().filter(|message| message["role"] == "user").collect()
}

/// The role of each message in a request, in order.
pub fn roles(request: &Value) -> Vec<&str> {
    items(&request["messages"]).iter().map(|message| text(&message["role"])).collect()
}

fn describe(exchange: &Exchange, detail: Detail) -> String {
    let request = &exchange.request;
    match (&exchange.response, detail) {
        (Ok(_), Detail::Roles) => format!("{LABEL} got: {}", roles(request).join(", ")),
        (Err(reason), Detail::Roles) => format!("{LABEL} refused: {reason}"),
        (Ok(response), Detail::WholeJson) => {
            format!("{LABEL} got: {request:#}\n{LABEL} replied: {response:#}")
        }
        (Err(reason), Detail::WholeJson) => {
            format!("{LABEL} got: {request:#}\n{LABEL} refused: {reason}")
        }
    }
}
