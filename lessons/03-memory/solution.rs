//! Lesson 3's solution.

use miniagent::{Message, Role};

/// As many of the last `size` messages as can be sent, starting at a user's message.
/// If the current turn alone is longer than `size`, all of that turn.
fn recent(messages: &[Message], size: usize) -> &[Message] {
    let cut = messages.len().saturating_sub(size);
    let mut start = 0;
    for (index, message) in messages.iter().enumerate() {
        if message.role == Role::User {
            start = index;
            if index >= cut {
                break;
            }
        }
    }
    &messages[start..]
}

mod checks;
