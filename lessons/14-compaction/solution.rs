//! Lesson 14's solution.

use miniagent::{Message, Role};

const GONE: &str = "[old result removed: call the tool again if you need it]";

/// Makes a request smaller with no model call, by emptying the tool results of earlier turns.
fn forget_old_results(messages: &mut [Message]) {
    let question = messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
    for message in &mut messages[..question] {
        if message.role == Role::Tool {
            message.content = GONE.to_string();
        }
    }
}

mod checks;
