//! Tool calls in plain text, for models without function calling. [`TextReact`] wraps a model,
//! rewrites each request as text (`prompt.rs`), and turns the text that comes back into an
//! ordinary reply ([`parse`]). The loop cannot tell the difference.

mod label;
mod parse;
mod prompt;

pub use parse::parse;

use label::{Label, first_label};
use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, Usage, executor::clip};
use std::sync::Arc;

/// A model that has ignored two reminders will ignore a third.
const REASKS: usize = 2;

pub struct TextReact {
    inner: Arc<dyn Model>,
}

impl Model for TextReact {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // A planner or a summariser offers no tools, and wants plain text back.
        if request.tools.is_empty() {
            return self.inner.chat(request, on_text);
        }
        let mut request = Request { messages: prompt::as_text(request), tools: Vec::new() };
        let mut usage = Some(Usage::default());
        let mut reasks = 0;
        loop {
            let mut reply = self.ask_once(&request, on_text)?;
            usage = add(usage, reply.usage);
            reply.usage = usage;
            let problem = match translate(&mut reply.message) {
                Ok(()) => return Ok(reply),
                Err(problem) => problem,
            };
            let text = before_observation(&reply.message.content);
            if reasks == REASKS {
                let gave_up = format!("the model broke the ReAct format {} times", REASKS + 1);
                return Err(format!("{gave_up}: {problem}. It wrote: {}", clip(text, 300)).into());
            }
            reasks += 1;
            // These two go into our copy of the request. Memory never sees the slip.
            request.messages.push(Message::new(Role::Assistant, text));
            request.messages.push(Message::new(Role::User, prompt::reminder(&problem.to_string())));
        }
    }
}

impl TextReact {
    pub fn new(inner: Arc<dyn Model>) -> TextReact {
        TextReact { inner }
    }

    /// If the inner model streams, we pass on whole lines, and none from an invented observation.
    fn ask_once(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let (mut line, mut inventing) = (String::new(), false);
        let mut pass_on = |line: &str| {
            inventing |= first_label(line).is_some_and(|found| found.label == Label::Observation);
            if inventing { Ok(()) } else { on_text(line) }
        };
        let reply = self.inner.chat(request, &mut |piece| {
            for part in piece.split_inclusive('\n') {
                line += part;
                if part.ends_with('\n') {
                    pass_on(&std::mem::take(&mut line))?;
                }
            }
            Ok(())
        })?;
        if !line.is_empty() {
            pass_on(&(line + "\n"))?;
        }
        Ok(reply)
    }
}

/// Some servers spot a call in the text by themselves, and then there is nothing left to do.
fn translate(message: &mut Message) -> Result<()> {
    if message.tool_calls.is_empty() {
        let parsed = parse(&message.content)?;
        message.content = parsed.content;
        message.tool_calls = parsed.tool_calls;
    }
    Ok(())
}

/// Shown its own invention again, a model would believe it. And servers refuse an empty message.
fn before_observation(text: &str) -> &str {
    let invented = label::labels(text).find(|found| found.label == Label::Observation);
    let kept = text[..invented.map_or(text.len(), |found| found.start)].trim();
    if kept.is_empty() { "(nothing)" } else { kept }
}

/// A re-ask costs tokens too. If any count is missing, so is the total.
fn add(total: Option<Usage>, more: Option<Usage>) -> Option<Usage> {
    let (total, more) = (total?, more?);
    Some(Usage {
        prompt_tokens: total.prompt_tokens.saturating_add(more.prompt_tokens),
        completion_tokens: total.completion_tokens.saturating_add(more.completion_tokens),
    })
}
