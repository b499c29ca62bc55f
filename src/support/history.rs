//! Keeping a conversation in a shape that the strictest server accepts.
//! Memory holds what really happened. Only the copy that is sent is repaired.

use crate::memory::window;
use crate::support::quirks::without_broken_arguments;
use crate::{Memory, Message, Result, Role, ToolCall};
use std::collections::{HashSet, VecDeque};

/// Without this, a model would take up a failed "delete old.txt" after "hello".
const UNANSWERED: &str = "(That request was interrupted, and went unanswered. \
    I will not go on with it unless you ask me to.)";

/// Stored messages are usable if each call is followed by its result.
pub fn check_order(messages: &[Message]) -> Result<()> {
    // Other programs save their system message first. It is kept, and never sent.
    let conversation = messages.iter().skip_while(|message| message.role == Role::System);

    // The ids of the calls whose results must come next.
    let mut waiting = VecDeque::new();
    for message in conversation {
        let expected_id = waiting.pop_front();
        let is_result = message.role == Role::Tool;
        if message.tool_call_id != expected_id || is_result != expected_id.is_some() {
            return Err("it has a tool call apart from its result".into());
        }
        if message.role == Role::System {
            return Err("it has a system message that is not at the start".into());
        }
        waiting.extend(message.tool_calls.iter().map(|call| call.id.clone()));
    }

    if !waiting.is_empty() {
        return Err("it ends with a tool call apart from its result".into());
    }
    Ok(())
}

/// The [`window`]. If that leaves out a long turn, or the turn before the question,
/// the two ends of that turn go in front, so that "continue" still has a meaning.
pub fn recent(messages: &[Message], size: usize) -> Vec<Message> {
    let sent = window(messages, size);
    let older = &messages[..messages.len() - sent.len()];
    let skipped_turn = &older[last_question(older).unwrap_or(older.len())..];

    // A window of one or two messages asks for the current turn alone.
    let is_needed = last_question(sent) == Some(0) || skipped_turn.len() > size / 2;
    if is_needed && size > 2 {
        return [&ends_of(skipped_turn), sent].concat();
    }
    sent.to_vec()
}

/// A turn's question and its last step, which is usually the answer.
pub fn ends_of(turn: &[Message]) -> Vec<Message> {
    match turn.iter().rposition(|message| message.role == Role::Assistant) {
        Some(last_step) => [&turn[..1], &turn[last_step..]].concat(),
        None => turn.to_vec(),
    }
}

pub fn last_question(messages: &[Message]) -> Option<usize> {
    messages.iter().rposition(|message| message.role == Role::User)
}

/// A copy in which the user and the model take turns, and every call is well formed.
pub fn repaired(messages: &[Message]) -> Vec<Message> {
    let mut repaired: Vec<Message> = Vec::new();
    for message in messages {
        if message.role == Role::Assistant && message.is_empty() {
            continue;
        }
        if let Some(before) = repaired.last() {
            repaired.extend(filler_between(before, message));
        }

        let mut message = without_broken_arguments(message);
        for call in &mut message.tool_calls {
            call.function.name = legal_name(&call.function.name);
        }
        repaired.push(message);
    }
    repaired
}

/// A stop, a failure or the step limit leaves a turn with no answer.
fn filler_between(before: &Message, next: &Message) -> Option<Message> {
    // A note from the program, such as a subagent's result, asked for nothing.
    let is_note = before.extra.contains_key("miniagent_from");
    match (before.role, next.role) {
        (Role::User, Role::User) if is_note => Some(Message::new(Role::Assistant, "Noted.")),
        (Role::User | Role::Tool, Role::User) => Some(Message::new(Role::Assistant, UNANSWERED)),
        (Role::Assistant, Role::Assistant) => Some(Message::new(Role::User, "Go on.")),
        _ => None,
    }
}

/// OpenAI takes 1 to 64 letters, digits, `_` and `-`. A model may invent `todo/write`.
fn legal_name(name: &str) -> String {
    let is_illegal = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';
    let mut name = name.replace(is_illegal, "_");
    name.truncate(64);
    if name.is_empty() { "_".to_string() } else { name }
}

impl Memory {
    /// A result finds its call by id, yet servers send ids that are empty or repeated.
    pub fn give_unique_ids(&self, calls: &mut [ToolCall]) {
        let earlier = self.messages.iter().filter_map(|message| message.tool_call_id.clone());
        let mut taken: HashSet<String> = earlier.collect();

        for call in calls {
            let mut number = taken.len();
            while call.id.is_empty() || taken.contains(&call.id) {
                number += 1;
                call.id = format!("call_{number}");
            }
            taken.insert(call.id.clone());
        }
    }
}
