//! Strict servers refuse a conversation with anything odd in it, and would then refuse
//! every later request too. Memory holds what really happened. We repair the copy that is sent.

use crate::{Message, Model, OnText, Reply, Request, Result, Role, model::http::Failure};
use std::sync::{Arc, Mutex};
use ureq::Error::StatusCode;

/// Without this, a model would take up a failed "delete old.txt" after "hello".
const UNANSWERED: &str = "(That request was interrupted, and went unanswered. \
    I will not go on with it unless you ask me to.)";
const GO_ON: &str = "Go on.";

pub struct Repair {
    model: Arc<dyn Model>,
    /// What the server has said when it refused a field that another provider left behind.
    complaints: Mutex<String>,
}

impl Repair {
    pub fn new(model: Arc<dyn Model>) -> Repair {
        Repair { model, complaints: Mutex::default() }
    }
}

impl Model for Repair {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // Each pass leaves out more fields than the one before, so the loop ends.
        let mut complaints = self.complaints.lock().expect("no panic holds this lock").clone();
        loop {
            let messages = repaired(&request.messages, &complaints);
            let sent = Request { messages, tools: request.tools.clone() };
            let result = self.model.chat(&sent, on_text);

            // We keep a complaint only once leaving its field out has worked.
            let Err(error) = &result else {
                *self.complaints.lock().expect("no panic holds this lock") = complaints;
                return result;
            };

            // Groq, for one, refuses the `reasoning_content` that DeepSeek needs to get back.
            // Such a refusal names the field.
            if let Some(Failure { cause: StatusCode(400 | 422), text, .. }) = error.downcast_ref() {
                complaints += text;
            }
            // If the error named none of our fields, a new try would fail in the same way.
            if repaired(&request.messages, &complaints) == sent.messages {
                return result;
            }
        }
    }
}

/// A copy in which the user and the model take turns, and every call is well formed.
/// It has none of the extra fields that `complaints` names.
fn repaired(messages: &[Message], complaints: &str) -> Vec<Message> {
    // Every call needs its `type`, and that common word is in many errors.
    let is_accepted = |field: &str| field == "type" || !complaints.contains(field);
    let mut repaired: Vec<Message> = Vec::new();

    for mut message in messages.iter().cloned() {
        // An empty result must stay, because its call needs it.
        if message.is_empty() && message.role != Role::Tool {
            continue;
        }
        // `extend` adds the filler if there is one, and nothing for `None`.
        if let Some(before) = repaired.last() {
            repaired.extend(filler_between(before, &message));
        }

        message.extra.retain(|field, _| is_accepted(field));
        for call in &mut message.tool_calls {
            call.extra.retain(|field, _| is_accepted(field));
            call.function.name = legal_name(&call.function.name);

            // The call's result quotes the broken JSON, so the model still sees its mistake.
            if call.arguments().is_err() {
                call.function.arguments = "{}".to_string();
            }
        }
        repaired.push(message);
    }
    repaired
}

/// A stop, a failure or the step limit leaves a turn with no answer. Some chat
/// templates refuse that, so we put a short message into the gap.
fn filler_between(before: &Message, next: &Message) -> Option<Message> {
    // A note from the program, such as a subagent's result, asked for nothing.
    let is_note = before.extra.contains_key("miniagent_from");
    match (before.role, next.role) {
        (Role::User, Role::User) if is_note => Some(Message::new(Role::Assistant, "Noted.")),
        (Role::User | Role::Tool, Role::User) => Some(Message::new(Role::Assistant, UNANSWERED)),
        (Role::System | Role::Assistant, Role::Assistant) => Some(Message::new(Role::User, GO_ON)),
        _ => None,
    }
}

/// OpenAI takes 1 to 64 letters, digits, `_` and `-`. A model may invent `todo/write`.
fn legal_name(name: &str) -> String {
    let is_illegal = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';

    // This pads an empty name with one `_`, and cuts a long name after 64 letters.
    format!("{:_<1.64}", name.replace(is_illegal, "_"))
}
