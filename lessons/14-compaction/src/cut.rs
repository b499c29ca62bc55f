//! Where to divide the history into what is summarised and what is sent word for word.

use lesson_budgets::estimate_messages;
use miniagent::{Message, Role};

/// The index from which about `keep` tokens remain. The latest step stays, however large.
pub(crate) fn choose_cut(history: &[Message], keep: u64) -> usize {
    let (mut cut, mut tokens) = (None, 0);
    for index in (0..history.len()).rev() {
        tokens += estimate_messages(&history[index..=index]);
        if tokens > keep && cut.is_some() {
            break;
        }
        // A cut just before a result would part it from its call.
        if history[index].role != Role::Tool {
            cut = Some(index);
        }
    }
    let cut = cut.unwrap_or(0);
    // Between two turns is the cleanest place. But one long task can fill the context by itself.
    (cut..history.len()).find(|&index| history[index].role == Role::User).unwrap_or(cut)
}

/// The messages from `cut` on. If that is in the middle of a turn, its question goes in front.
pub(crate) fn kept_after(history: &[Message], cut: usize) -> Vec<Message> {
    let (older, recent) = history.split_at(cut);
    let mut kept = Vec::new();
    if recent.first().is_none_or(|first| first.role != Role::User) {
        kept.extend(older.iter().rfind(|message| message.role == Role::User).cloned());
    }
    kept.extend_from_slice(recent);
    kept
}
