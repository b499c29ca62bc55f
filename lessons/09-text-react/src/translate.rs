//! The idea: a model that wraps another, and translates between tool calls and plain text.

use crate::{label::before_observation, lines, parse, prompt};
use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, Usage};
use miniagent::{executor::clip, guards::thinking::strip_thinking};
use std::{collections::VecDeque, sync::Arc};

/// A model that has ignored two reminders will ignore a third.
const TRIES: usize = 3;

pub struct TextReact {
    inner: Arc<dyn Model>,
}

impl TextReact {
    /// Put the guards around the result. Inside it, they would take a result for the question.
    pub fn new(inner: Arc<dyn Model>) -> TextReact {
        TextReact { inner }
    }
}

impl Model for TextReact {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // A planner or a summariser offers no tools, and wants plain text back.
        if request.tools.is_empty() {
            return self.inner.chat(request, on_text);
        }

        let mut request = as_text(request);
        prompt::add_example(&mut request.messages);

        let mut usage = Some(Usage::default());
        let mut tries = 0;
        loop {
            let mut reply = lines::ask(self.inner.as_ref(), &request, on_text)?;
            tries += 1;
            usage = add(usage, reply.usage);
            reply.usage = usage;

            // The guards get the reply after we do, and thinking may hold an `Action:` too.
            reply.message.content = strip_thinking(&reply.message.content).to_string();

            let problem = match from_text(&mut reply.message) {
                Ok(()) => return Ok(reply),
                Err(problem) => problem.to_string(),
            };

            // If we showed the model its own invented result, it would believe that result.
            let text = before_observation(&reply.message.content);
            if tries == TRIES {
                let gave_up = format!("the model broke the ReAct format {TRIES} times");
                return Err(format!("{gave_up}: {problem}. It wrote: {}", clip(text, 300)).into());
            }

            // These two go into our copy of the request. Memory never sees the mistake.
            request.messages.push(Message::new(Role::Assistant, text));
            request.messages.push(Message::new(Role::User, prompt::reminder(&problem)));
        }
    }
}

/// The same request with no tools, calls or results: only text.
/// Earlier steps are written in the format that we ask for, since a model copies what it sees.
pub fn as_text(request: &Request) -> Request {
    let mut messages = vec![Message::new(Role::System, "")];
    // The calls whose results come next. Each is written just before its own result.
    let mut actions = VecDeque::new();

    for message in &request.messages {
        let text = &message.content;
        match message.role {
            Role::System => messages[0].content += &format!("{text}\n\n"),
            Role::User => messages.push(message.clone()),
            Role::Assistant if message.tool_calls.is_empty() => {
                let content = format!("Final Answer: {text}");
                messages.push(Message { content, ..message.clone() });
            }
            Role::Assistant => actions = as_actions(message),
            Role::Tool => {
                messages.extend(actions.pop_front());
                messages.push(Message::new(Role::User, format!("Observation: {text}")));
            }
        }
    }

    messages[0].content += &prompt::instructions(&request.tools);
    Request { messages, tools: Vec::new() }
}

/// Turns the text of a reply into a call or an answer.
fn from_text(message: &mut Message) -> Result<()> {
    // Some servers find a call in the text by themselves.
    if !message.tool_calls.is_empty() {
        return Ok(());
    }

    let parsed = parse(&message.content)?;
    message.content = parsed.content;
    message.tool_calls = parsed.tool_calls;
    Ok(())
}

/// One message for each call. A reply has several only if it came from function calling.
fn as_actions(reply: &Message) -> VecDeque<Message> {
    let mut actions = VecDeque::new();
    for call in &reply.tool_calls {
        let function = &call.function;
        let mut content =
            format!("Action: {}\nAction Input: {}", function.name, function.arguments);
        if actions.is_empty() && !reply.content.is_empty() {
            content = format!("Thought: {}\n{content}", reply.content);
        }
        actions.push_back(Message { content, tool_calls: Vec::new(), ..reply.clone() });
    }
    actions
}

/// Every try costs tokens. If any count is missing, so is the total.
fn add(total: Option<Usage>, more: Option<Usage>) -> Option<Usage> {
    let mut total = total?;
    total += more?;
    Some(total)
}
