//! Lesson 14: the cheapest compaction. Check it with `cargo lesson check 14`.

use miniagent::{Message, Role};

const GONE: &str = "[old result removed: call the tool again if you need it]";

/// Makes a request smaller with no model call, by emptying the tool results of earlier turns.
#[allow(clippy::ptr_arg)] // for when you no longer remove messages
fn forget_old_results(messages: &mut Vec<Message>) {
    // TODO: this leaves calls with no result, and takes results that the model still needs.
    // Keep every message. Set the content to GONE in each result before the last user message.
    messages.retain(|message| message.role != Role::Tool);
}

mod checks;
