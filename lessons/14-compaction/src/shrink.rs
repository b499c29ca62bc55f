//! Two ways to make a request fit with no model call, for when a summary is not enough.

use crate::context::Context;
use lesson_budgets::estimate_messages;
use miniagent::{Message, Role, executor::clip, memory::window};

const ADVICE: &str = "[The context is full. If you need the rest, ask for a smaller part.]";

/// A result that is shorter than this many bytes is never cut.
const SHORTEST_RESULT: usize = 200;

/// The core's window counts messages and not tokens, so we narrow it until the request fits.
pub(crate) fn drop_old_turns(request: &mut Vec<Message>, widest: usize, context: &Context) {
    let history = request.split_off(1);
    let mut size = widest.min(history.len().next_power_of_two());

    loop {
        request.truncate(1);
        request.extend_from_slice(window(&history, size));
        if size <= 1 || !context.is_crowded(request) {
            return;
        }
        size /= 2;
    }
}

/// The latest step is never summarised, and its results alone can overflow the context.
/// This cuts the longest results until the request fits, and returns whether it cut any.
pub(crate) fn shorten_results(request: &mut [Message], context: &Context) -> bool {
    let mut results = Vec::new();
    let mut longest = 0;
    for message in request.iter() {
        if message.role == Role::Tool {
            results.push(message.clone());
            longest = longest.max(message.content.len());
        }
    }

    // An agent that cannot read its results is useless, so they may always fill a quarter.
    let all_else = context.size_of(request) - estimate_messages(&results);
    let room = context.room().saturating_sub(all_else).max(context.quarter());

    let mut most_bytes = longest;
    while most_bytes > SHORTEST_RESULT && size_when_cut(&results, most_bytes) > room {
        most_bytes = (most_bytes * 9 / 10).max(SHORTEST_RESULT);
    }
    cut_results(request, most_bytes);
    most_bytes < longest
}

fn size_when_cut(results: &[Message], most_bytes: usize) -> u64 {
    let mut copy = results.to_vec();
    cut_results(&mut copy, most_bytes);
    estimate_messages(&copy)
}

fn cut_results(messages: &mut [Message], most_bytes: usize) {
    for message in messages {
        if message.role == Role::Tool && message.content.len() > most_bytes {
            message.content = format!("{}\n{ADVICE}", clip(&message.content, most_bytes));
        }
    }
}
