//! A wiretap: a model that prints what passes through it, and lets a real client do the work.

mod layout;

use miniagent::console::harmless;
use miniagent::model::decode::decode;
use miniagent::{Client, Model, OnText, Reply, Request, Result};

pub use layout::one_item_a_line;

pub struct Wiretap {
    pub client: Client,
}

impl Model for Wiretap {
    /// The client's own three steps, with printing between them.
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let body = self.client.body(request);
        self.print(&format!("--> POST {}\n{}", self.client.url, one_item_a_line(&body)));

        let text = self.client.post(&body)?;
        self.print(&format!("<-- {}", text.trim()));

        match decode(&text) {
            Ok(reply) => Ok(reply),
            Err(problem) => Err(self.client.error(&problem.to_string(), &text)),
        }
    }
}

impl Wiretap {
    /// Prints to stderr, like all progress, so that stdout holds only the answer.
    fn print(&self, text: &str) {
        // The text may hold your key, or characters that a terminal would obey.
        let text = self.client.hide_key(text);
        eprintln!("{}", harmless(&text));
    }
}
