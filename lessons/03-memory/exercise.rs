//! Lesson 3: cut a conversation safely. Check it with `cargo lesson check 3`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Message, Role};

/// As many of the last `size` messages as can be sent, starting at a user's message.
/// If the current turn alone is longer than `size`, all of that turn.
fn recent(messages: &[Message], size: usize) -> &[Message] {
    // `saturating_sub` stops at 0, where `-` would panic.
    let cut = messages.len().saturating_sub(size);
    // TODO: `cut` may fall in the middle of a turn. Find a better place to start.
    &messages[cut..]
}

mod checks;
