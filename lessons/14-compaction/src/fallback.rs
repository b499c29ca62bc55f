//! Two things that need no model call, for when a summary would not help.

use crate::context::Context;
use miniagent::guards::fit::{fit, size};
use miniagent::{Message, Role, ToolCall, tool::number_arg};

const TOO_LONG: &str = "(This message was too long for the context, so it was not read.)";

/// The `offset` of these tools counts the lines of their result.
const PAGED: [&str; 6] = ["read_file", "list_dir", "grep", "glob", "find_files", "read_skill"];

/// A question that could not fit got no answer, and the user has moved on. To summarise it would
/// cost many calls, so a short note takes its place.
pub(crate) fn forget_refused(history: &mut [Message], context: &Context) {
    let mut waiting = None;
    for index in 0..history.len() {
        if history[index].role != Role::User {
            waiting = None;
        } else if !history[index].extra.contains_key("miniagent_from")
            && let Some(unanswered) = waiting.replace(index)
            && context.is_crowded(&history[unanswered..=unanswered])
        {
            history[unanswered].content = TOO_LONG.to_string();
        }
    }
}

/// The request, made to fit by the core's `fit`: it leaves out old turns, and then cuts results.
pub(crate) fn shortened(request: &[Message], context: &Context) -> Vec<Message> {
    // An agent that cannot read its results is useless, so some room is always left for them.
    let most = context.room().max(context.size_of(&request[..1]) + context.quarter() / 2);

    // `fit` counts bytes and we count tokens, so we take less until the estimate agrees.
    let mut shorter = request.to_vec();
    let mut bytes = size(request);
    while context.size_of(&shorter) > most && bytes > size(&request[..1]) {
        bytes = (bytes * 9 / 10).min(most as usize * 8);
        shorter = fit(request, bytes);
    }

    let calls: Vec<&ToolCall> = request.iter().flat_map(|message| &message.tool_calls).collect();
    for result in shorter.iter_mut().filter(|message| !request.contains(message)) {
        let call = calls.iter().find(|call| result.tool_call_id.as_ref() == Some(&call.id));
        if let Some(offset) = call.and_then(|call| next_offset(call, &result.content)) {
            result.content += &format!("\n[The context is full. For more, use offset={offset}]");
        }
    }
    shorter
}

/// The first line that `kept`, the start of this call's result, does not hold whole.
fn next_offset(call: &ToolCall, kept: &str) -> Option<usize> {
    let first = number_arg(&call.arguments().ok()?, "offset").ok()?.unwrap_or(1).max(1);
    let is_paged = PAGED.contains(&call.function.name.as_str());
    is_paged.then(|| first.saturating_add(kept.matches('\n').count()))
}
