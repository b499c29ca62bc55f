//! From a request with tools, calls and results to one that is nothing but text.

use miniagent::{Message, Request, Role};
use std::collections::VecDeque;

const FORMAT: &str = "To use a tool, write these three lines and then stop:
Thought: why you need it
Action: the tool's name
Action Input: its arguments, as one JSON object

The result will come back as an Observation. Never write one yourself.
When you can answer, or need no tool, write:
Thought: why you are done
Final Answer: your answer for the user";

pub(crate) fn reminder(problem: &str) -> String {
    format!("I could not use that: {problem}. Try again.\n\n{FORMAT}")
}

/// Earlier steps are written in the very format that we ask for. A model copies what it sees.
pub(crate) fn as_text(request: &Request) -> Vec<Message> {
    let mut messages = vec![Message::new(Role::System, "")];
    // A reply with several calls, from before the strategy changed, becomes one step for each.
    let mut actions = VecDeque::new();
    for message in &request.messages {
        let text = &message.content;
        match message.role {
            Role::System => messages[0].content += &format!("{text}\n\n"),
            Role::User => push_user(&mut messages, message.clone()),
            Role::Assistant if message.tool_calls.is_empty() => {
                let content = format!("Final Answer: {text}");
                messages.push(Message { content, ..message.clone() });
            }
            Role::Assistant => actions = as_actions(message),
            Role::Tool => {
                messages.extend(actions.pop_front());
                push_user(&mut messages, Message::new(Role::User, format!("Observation: {text}")));
            }
        }
    }
    let tools: Vec<String> = request.tools.iter().map(ToString::to_string).collect();
    messages[0].content += &format!("Your tools:\n{}\n\n{FORMAT}", tools.join("\n"));
    messages
}

fn as_actions(reply: &Message) -> VecDeque<Message> {
    let mut actions = VecDeque::new();
    for call in &reply.tool_calls {
        let (name, arguments) = (&call.function.name, &call.function.arguments);
        let mut content = format!("Action: {name}\nAction Input: {arguments}");
        if actions.is_empty() && !reply.content.is_empty() {
            content = format!("Thought: {}\n{content}", reply.content);
        }
        actions.push_back(Message { content, tool_calls: Vec::new(), ..reply.clone() });
    }
    actions
}

/// The chat templates of many such models refuse two user messages in a row.
fn push_user(messages: &mut Vec<Message>, message: Message) {
    match messages.last_mut() {
        Some(last) if last.role == Role::User => {
            last.content += &format!("\n\n{}", message.content)
        }
        _ => messages.push(message),
    }
}
