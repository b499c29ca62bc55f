//! Some models think aloud first: `<think>…</think>answer`. Most servers take the
//! thinking out. For those that do not, we keep only the answer.

use crate::{Model, OnText, Reply, Request, Result};
use std::sync::Arc;

/// The tags that models put around their thinking: the opener, and the closer.
pub const THINKING_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thought>", "</thought>")];

/// It holds the real model. It passes the request on, and changes the reply.
pub struct Thinking(pub Arc<dyn Model>);

impl Model for Thinking {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut reply = self.0.chat(request, on_text)?;
        reply.message.content = strip_thinking(&reply.message.content).to_string();
        Ok(reply)
    }
}

/// Only a text that starts with an opener has thinking. Anywhere else a tag may be a
/// part of the answer, and cutting there would lose the words before it.
pub fn strip_thinking(text: &str) -> &str {
    let text = text.trim();
    for (opener, closer) in THINKING_TAGS {
        if text.starts_with(opener) {
            // With no closer, the model never reached its answer.
            return text.split_once(closer).map_or("", |(_, answer)| answer.trim());
        }
    }
    text
}
