//! The model's context is full. No API says beforehand how much a server reads, so we
//! learn that from its refusal, and send less. Memory keeps everything.

use crate::{Message, Model, OnText, Reply, Request, Result, Role, Stop, Value};
use crate::{executor::clip, json};
use std::sync::{Arc, Mutex};

/// How servers say it, with `|` between the phrases.
const TOO_LONG: &str = "context_length|context length|context_size|context size|context window|\
    too long|too large|input length|token limit|maximum number of tokens|status: 413|\
    max_seq_len|exceeds max length|maximum prompt length|max tokens allowed";

const SENT_LESS: &str = "the model's context is full, so less is sent. Nothing is deleted";
const CANNOT_FIT: &str = "This task is too long for the model's context, even alone. \
    Shorten it, or give the server a larger context. The next task is not affected";

/// Marks a message from us that only reminds the model of something. It starts no turn.
pub const REMINDER: &str = "miniagent_reminder";

/// A text is never cut to fewer bytes than this. Its start tells the model what it was,
/// so the model can ask for it again.
const SHORTEST: usize = 100;
/// The most bytes that `clip` adds, to say what is missing.
const NOTE: usize = 40;

pub struct Fit {
    model: Arc<dyn Model>,
    /// How many bytes of messages the server takes. `usize::MAX` until it refuses some.
    /// A `Mutex` lets us change a value that several threads may share.
    room: Mutex<usize>,
}

impl Fit {
    pub fn new(model: Arc<dyn Model>) -> Fit {
        Fit { model, room: Mutex::new(usize::MAX) }
    }
}

impl Model for Fit {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // `lock` gives us the value, and `*` copies it out, so the lock is free again at once.
        let known_room = *self.room.lock().expect("no panic holds this lock");
        let mut room = known_room;
        let messages = fit(&request.messages, room);
        let mut sent = Request { messages, tools: request.tools.clone() };

        // Each pass sends less than the one before. `break` gives the loop its value.
        let mut reply = loop {
            let error = match self.model.chat(&sent, on_text) {
                // Only "too long" stays in the loop. A reply or any other error ends it.
                Err(error) if !error.is::<Stop>() && is_too_long(&error.to_string()) => error,
                result => break result?,
            };

            // Try two thirds of what was refused, unless nothing more can be left out.
            room = size(&sent.messages).min(room) / 3 * 2;
            let less = fit(&request.messages, room);
            if less == sent.messages {
                return Err(format!("{error}\n{CANNOT_FIT}").into());
            }
            sent.messages = less;
        };

        // We keep a guess only once it has worked, and tell the user the first time.
        *self.room.lock().expect("no panic holds this lock") = room;
        if known_room == usize::MAX && room < known_room {
            reply.warning = Some(SENT_LESS.to_string());
        }
        Ok(reply)
    }
}

/// A copy of about `room` bytes, or as near as we can get. The question always stays whole.
pub fn fit(messages: &[Message], room: usize) -> Vec<Message> {
    let too_much = |messages: &[Message]| size(messages).saturating_sub(room);

    // Usually the server has refused nothing, or else everything fits.
    if room == usize::MAX || too_much(messages) == 0 {
        return messages.to_vec();
    }
    let (first, previous, current) = turn_starts(messages);

    // Old turns go first. Like the window, this moves in blocks, so that most requests
    // start like the one before.
    let mut to_drop = too_much(messages).next_multiple_of(room / 2 + 1);
    let mut start = first;

    // We stop only at a question, so that no result loses its call.
    while start < previous && (to_drop > 0 || messages[start].role != Role::User) {
        to_drop = to_drop.saturating_sub(size(&messages[start..=start]));
        start += 1;
    }
    let mut kept = [&messages[..first], &messages[start..]].concat();

    // The turn before the question gives "continue" its meaning. So we try it shortened.
    let older_turns = first..first + (current - start); // where they are in `kept`
    let excess = too_much(&kept);
    shorten(&mut kept[older_turns.clone()], excess);
    if too_much(&kept) > 0 {
        kept.drain(older_turns);
    }

    // Last of all, we shorten the current turn, which the model needs most.
    let excess = too_much(&kept);
    shorten(&mut kept, excess);
    kept
}

/// Where the first turn starts, the turn before the current one, and the current one.
fn turn_starts(messages: &[Message]) -> (usize, usize, usize) {
    let is_question = |m: &Message| m.role == Role::User && !m.extra.contains_key(REMINDER);
    let first = messages.iter().position(is_question).unwrap_or(0);
    let current = messages.iter().rposition(is_question).unwrap_or(0);
    (first, messages[..current].iter().rposition(is_question).unwrap_or(current), current)
}

/// Cuts results, and long arguments such as a file's text, until `excess` bytes are gone.
/// The oldest are cut first.
fn shorten(messages: &mut [Message], mut excess: usize) {
    // This closure shortens one text, and lowers `excess` by what it saved.
    let mut cut = |text: &mut String| {
        // The note about the cut takes some room too.
        if excess > 0 && text.len() > SHORTEST + NOTE {
            let shorter = clip(text, text.len().saturating_sub(excess + NOTE).max(SHORTEST));
            excess = excess.saturating_sub(text.len() - shorter.len());
            *text = shorter;
        }
    };

    for message in messages {
        if message.role == Role::Tool {
            cut(&mut message.content);
        }
        for call in &mut message.tool_calls {
            // The arguments must stay valid JSON, so we cut each text inside them.
            let Ok(Value::Object(mut arguments)) = call.arguments() else { continue };
            for value in arguments.values_mut() {
                if let Value::String(text) = value {
                    cut(text);
                }
            }
            call.function.arguments = json!(arguments).to_string();
        }
    }
}

/// How many bytes these messages take in a request.
pub fn size(messages: &[Message]) -> usize {
    json!(messages).to_string().len()
}

/// Whether an error says that the request was more than the model can read.
pub fn is_too_long(error: &str) -> bool {
    // A timeout's page may say that the server "took too long".
    mentions(error, TOO_LONG) && !mentions(error, "took too long")
}

/// Servers share no error codes, so we look for `phrases` in their words.
pub(super) fn mentions(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}
