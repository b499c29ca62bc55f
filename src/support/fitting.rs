//! Fitting a request to the server. We cannot know beforehand how much a server
//! reads, or which fields it refuses. So we learn both from its refusals.

use crate::hook::emit;
use crate::support::history::{self, ends_of, last_question};
use crate::support::{advice::is_too_long, clipping::clip};
use crate::{Event, Hook, Message, Model, Registry, Reply, Request, Result, Role, Stop, json};
use std::sync::Arc;

const SENT_LESS: &str = "the model's context is full, so less of the conversation is sent. \
    Nothing is deleted";
const CANNOT_FIT: &str = "This task is too long for the model's context, even alone. \
    Shorten it, or give the server a larger context. The next task is not affected";

/// A result is never cut to fewer bytes than this.
const SHORTEST_RESULT: usize = 100;
const BYTES_AROUND_A_MESSAGE: usize = 25;

/// What this agent has learned about its server.
#[derive(Clone, Default)]
pub struct Fitter {
    /// How many bytes of conversation to send. `None` until the context is full.
    room: Option<usize>,
    /// Fields that another provider left in the history, and this one refuses.
    refused_fields: Vec<String>,
}

impl Fitter {
    /// Calls the model. Ollama drops a call to a tool that was not offered, and sends
    /// an empty reply. So after an empty reply we offer the hidden tools too, once.
    pub fn chat(
        &mut self,
        model: &Arc<dyn Model>,
        request: &Request,
        tools: &Registry,
        hooks: &mut [Box<dyn Hook>],
    ) -> Result<Reply> {
        let reply = self.chat_until_it_fits(model, request, hooks)?;
        let some_are_hidden = tools.by_name.len() > request.tools.len();
        if !may_be_a_dropped_call(&reply) || !some_are_hidden {
            return Ok(reply);
        }

        // The hooks count tokens, and those of the empty reply were spent too.
        emit(hooks, Event::Replied(&reply))?;

        let all_tools = tools.by_name.values().map(|tool| tool.spec()).collect();
        let wider = Request { messages: request.messages.clone(), tools: all_tools };
        self.chat_until_it_fits(model, &wider, hooks)
    }

    /// After a refusal that sending less can cure, calls the model again.
    fn chat_until_it_fits(
        &mut self,
        model: &Arc<dyn Model>,
        request: &Request,
        hooks: &mut [Box<dyn Hook>],
    ) -> Result<Reply> {
        // We keep a guess only once it has worked.
        let mut guess = self.clone();
        let mut sent = Request { messages: guess.fit(request), tools: request.tools.clone() };

        let reply = loop {
            let error = match model.chat(&sent, &mut |text| emit(hooks, Event::Text(text))) {
                Ok(reply) => break reply,
                Err(error) if error.is::<Stop>() => return Err(error),
                Err(error) => error,
            };
            guess.learn(&error.to_string(), &sent.messages);

            let less = guess.fit(request);
            if less != sent.messages {
                sent.messages = less;
            } else if is_too_long(&error.to_string()) {
                return Err(format!("{error}\n{CANNOT_FIT}").into());
            } else {
                return Err(error);
            }
        };

        if self.room.is_none() && guess.room.is_some() {
            emit(hooks, Event::Warning(SENT_LESS))?;
        }
        *self = guess;
        Ok(reply)
    }

    fn learn(&mut self, error: &str, sent: &[Message]) {
        if is_too_long(error) {
            let refused = size(sent).min(self.room.unwrap_or(usize::MAX));
            self.room = Some(refused / 3 * 2);
        } else if error.contains("status: 400") || error.contains("status: 422") {
            // The refusal names the field.
            for message in sent {
                let of_calls = message.tool_calls.iter().flat_map(|call| call.extra.keys());
                let fields = message.extra.keys().chain(of_calls);
                let named = fields.filter(|field| *field != "type" && error.contains(*field));
                self.refused_fields.extend(named.cloned());
            }
        }
    }

    /// The messages to send, by what we know so far.
    fn fit(&self, request: &Request) -> Vec<Message> {
        let mut messages = history::repaired(&request.messages);
        for message in &mut messages {
            message.extra.retain(|field, _| !self.refused_fields.contains(field));
            for call in &mut message.tool_calls {
                call.extra.retain(|field, _| !self.refused_fields.contains(field));
            }
        }

        if let Some(room) = self.room {
            drop_old_turns(&mut messages, room);
            cut_results(&mut messages, room);
        }
        messages
    }
}

/// The server counted tokens that the model wrote, and yet sent us none of them.
fn may_be_a_dropped_call(reply: &Reply) -> bool {
    let written = reply.usage.unwrap_or_default().completion_tokens;
    written > 0 && reply.message.is_empty() && !reply.cut_short
}

/// Leaves out the oldest turns. The turn before the question goes last.
fn drop_old_turns(messages: &mut Vec<Message>, room: usize) {
    let first = messages.iter().take_while(|message| message.role == Role::System).count();
    let Some(current) = last_question(messages) else { return };
    let previous = last_question(&messages[..current]).unwrap_or(current);

    // Like the window, this moves in blocks, so most requests extend the one before.
    let too_much = size(messages).saturating_sub(room);
    let to_drop = too_much.next_multiple_of(room / 2 + 1);
    let mut start = first;
    let mut dropped = 0;
    while start < previous && (dropped < to_drop || messages[start].role != Role::User) {
        dropped += size(&messages[start..=start]);
        start += 1;
    }

    let (system, this_turn) = (&messages[..first], &messages[current..]);
    let choices = [&messages[start..current], &ends_of(&messages[previous..current])];
    let fits = |older: &&[Message]| size(system) + size(older) + size(this_turn) <= room;
    let older = choices.into_iter().find(fits).unwrap_or_default();
    *messages = [system, older, this_turn].concat();
}

/// Cuts results, oldest first, until the messages fit.
fn cut_results(messages: &mut [Message], room: usize) {
    let mut too_much = size(messages).saturating_sub(room);
    for message in messages {
        if message.role == Role::Tool && too_much > 0 {
            let length = message.content.len();
            let keep = length.saturating_sub(too_much).max(SHORTEST_RESULT);
            message.content = clip(&message.content, keep);
            too_much = too_much.saturating_sub(length.saturating_sub(keep));
        }
    }
}

/// About how many bytes these messages take in a request.
fn size(messages: &[Message]) -> usize {
    let mut bytes = 0;
    for message in messages {
        let calls_and_extra = json!([message.tool_calls, message.extra]).to_string();
        bytes += BYTES_AROUND_A_MESSAGE + message.content.len() + calls_and_extra.len();
    }
    bytes
}
