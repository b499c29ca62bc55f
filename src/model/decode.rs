//! From a server's JSON to a [`Reply`]. The JSON looks like this:
//!
//! ```text
//! {"choices": [{"message": {"role": "assistant", "content": "Hello"},
//!               "finish_reason": "stop"}],
//!  "usage": {"prompt_tokens": 9, "completion_tokens": 2}}
//! ```

use crate::support::{model_text::find_unquoted, quirks};
use crate::{Message, Reply, Result, Usage, Value};

pub use crate::support::quirks::text_of;

/// The tags that models put around their thinking: the opener, and the closer.
pub const THINKING_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thought>", "</thought>")];

/// Reads the text of a server's response.
pub fn decode(text: &str) -> Result<Reply> {
    // `::<Value>` tells `from_str` which type to make from the text.
    let Ok(body) = serde_json::from_str::<Value>(text) else {
        return Err("the response is not JSON".into());
    };

    // Indexing a `Value` gives `null` for whatever is missing. It never crashes.
    let choice = &body["choices"][0];

    // An error can come in place of a reply, or beside half of one.
    let has_error = !body["error"].is_null() || !choice["error"].is_null();
    if has_error || !choice["message"].is_object() {
        return Err("the response holds no reply".into());
    }

    // Servers differ in small ways. `repair_reply` gives all one shape.
    let repaired = quirks::repair_reply(&choice["message"]);
    let mut message: Message = serde_json::from_value(repaired)?;
    message.content = strip_thinking(&message.content).to_string();

    // `ok()` turns an error into `None`: a reply without usage is still a reply.
    let usage: Option<Usage> = serde_json::from_value(body["usage"].clone()).ok();
    let reason = &choice["finish_reason"];
    let cut_short = reason == "length" || reason == "content_filter";
    Ok(Reply { message, usage, cut_short })
}

/// Some models think aloud first: `<think>…</think>answer`. We keep the answer.
pub fn strip_thinking(text: &str) -> &str {
    let mut answer = text.trim();

    // A model may think more than once before it answers.
    while let Some(rest) = after_thinking(answer) {
        answer = rest.trim();
    }
    answer
}

/// What follows the thinking at the start of `text`, or `None` if it has none.
fn after_thinking(text: &str) -> Option<&str> {
    for (opener, closer) in THINKING_TAGS {
        // Some servers drop the opener, so we look for the closer. An answer
        // may also talk about the tag, and `find_unquoted` skips such places.
        if let Some(closer_start) = find_unquoted(text, opener, closer) {
            // `&text[n..]` is Python's `text[n:]`.
            return Some(&text[closer_start + closer.len()..]);
        }

        // An opener with no closer: the model never reached its answer.
        if text.starts_with(opener) {
            return Some("");
        }
    }
    None
}
