//! A wiretap: a model that prints what passes through it, and lets a real client do the work.

use miniagent::console::harmless;
use miniagent::model::{client::Client, decode::decode};
use miniagent::{Model, OnText, Reply, Request, Result, Value};

pub struct Wiretap {
    pub client: Client,
}

impl Model for Wiretap {
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let body = self.client.body(request);
        self.print(&format!("--> POST {}\n{}", self.client.url, one_item_a_line(&body)));
        let text = self.client.post(&body, |mut response| response.read_to_string())?;
        self.print(&format!("<-- {}", text.trim()));
        decode(&text).map_err(|error| self.client.error(&error.to_string(), &text))
    }
}

impl Wiretap {
    /// To stderr, like all progress, so that stdout still holds the answer alone.
    fn print(&self, text: &str) {
        eprintln!("{}", harmless(&self.client.hide_key(text)));
    }
}

/// The same JSON, with each message and each tool on a line of its own.
pub fn one_item_a_line(body: &Value) -> String {
    let mut fields = Vec::new();
    for (name, value) in body.as_object().into_iter().flatten() {
        let name = Value::from(name.as_str());
        match value.as_array() {
            Some(items) => {
                let lines: Vec<String> = items.iter().map(|item| format!("  {item}")).collect();
                fields.push(format!("{name}: [\n{}]", lines.join(",\n")));
            }
            None => fields.push(format!("{name}: {value}")),
        }
    }
    format!("{{{}}}", fields.join(",\n "))
}
