//! Where to divide the history into what is summarised and what is sent word for word.

use lesson_common::tokens::estimate_messages;
use miniagent::{Message, Role};

/// A cut just before a result would separate it from its call.
pub(crate) fn can_cut_at(history: &[Message], index: usize) -> bool {
    match history.get(index) {
        Some(message) => message.role != Role::Tool,
        None => false,
    }
}

/// The index from which about `keep` tokens remain. The latest step stays, however large.
pub(crate) fn choose_cut(history: &[Message], keep: u64) -> usize {
    let mut cut = None;
    let mut tokens = 0;
    for index in (0..history.len()).rev() {
        tokens += estimate_messages(&history[index..=index]);
        if tokens > keep && cut.is_some() {
            break;
        }
        if can_cut_at(history, index) {
            cut = Some(index);
        }
    }
    let cut = cut.unwrap_or(0);

    // Between two turns is the best place. But one long task can fill the context by itself.
    let next_turn = history[cut..].iter().position(is_from_user);
    cut + next_turn.unwrap_or(0)
}

/// The messages from `cut` on. If that is in the middle of a turn, its question goes in front.
pub(crate) fn kept_after(history: &[Message], cut: usize) -> Vec<Message> {
    let (older, recent) = history.split_at(cut);
    let mut kept = Vec::new();

    let starts_a_turn = recent.first().is_some_and(is_from_user);
    if !starts_a_turn && let Some(question) = older.iter().rposition(is_from_user) {
        kept.push(older[question].clone());
    }

    kept.extend_from_slice(recent);
    kept
}

fn is_from_user(message: &Message) -> bool {
    message.role == Role::User
}
