//! A call gets lost on its way. The server misses it and passes it on as text, or drops
//! it and sends nothing. Either would look like an answer, with nothing done.

use super::{cut_replies::WRITE_LESS, fit::REMINDER};
use crate::{
    Message, Model, OnText, Reply, Request, Result, Role, ToolCall, Value, executor::clip,
};
use std::sync::Arc;

const NO_CALL: &str = "Your reply had no answer and no valid tool call, so nothing was run. \
    To use a tool, make a real call to one of your tools. To show a call as an example, \
    explain it in a sentence, and put it in backticks.";

/// Asks one more time, with a note that says what was wrong.
pub struct AskAgain(pub Arc<dyn Model>);

impl Model for AskAgain {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut first = self.0.chat(request, on_text)?;

        // With no tools on offer, as in the planner's request, any text is an answer.
        if request.tools.is_empty() || recover(&mut first.message, &request.tools) {
            return Ok(first);
        }

        // The mark keeps `Fit` from taking our note for the user's question.
        let mut note = Message::new(Role::User, if first.cut_short { WRITE_LESS } else { NO_CALL });
        note.extra.insert(REMINDER.to_string(), Value::Bool(true));

        // These two go into our copy of the request. Memory never sees the mistake.
        let mut again = request.clone();
        let mistake = Message::new(Role::Assistant, clip(&first.message.content, 1000) + "…");
        again.messages.extend([mistake, note]);

        // If this reply is empty too, the loop says so.
        let mut second = self.0.chat(&again, on_text)?;
        if !recover(&mut second.message, &request.tools) && !second.message.is_empty() {
            let problem = "the model wrote its call as text, so it was not run";
            return Err(format!("{problem}:\n{}", second.message.content).into());
        }

        // The first try cost tokens too.
        if let (Some(total), Some(more)) = (&mut second.usage, first.usage) {
            *total += more;
        }
        second.warning = second.warning.or(first.warning);
        Ok(second)
    }
}

/// Makes real calls of those in the text that we can be sure of.
/// Returns whether the reply can now be used, as calls or as an answer.
fn recover(reply: &mut Message, tools: &[Value]) -> bool {
    if reply.tool_calls.is_empty()
        && let Some(calls) = tagged_calls(&reply.content)
    {
        reply.tool_calls = calls;
        reply.content.clear();
    }
    !reply.tool_calls.is_empty() || !(reply.is_empty() || looks_like_a_call(&reply.content, tools))
}

/// Models write calls in many formats. We only notice them, and do not try to read them.
fn looks_like_a_call(text: &str, tools: &[Value]) -> bool {
    // An answer may quote a tag in backticks. Every second piece is outside them.
    let mut prose = text.split('`').step_by(2);
    let has_tag = prose.any(|piece| piece.contains("<tool_call>") || piece.contains("<function="));

    // JSON alone, perhaps in a fence, may be a call or an example. So we never run it.
    let bare = text.trim_matches(|letter| "`json[] \r\n".contains(letter));
    let is_json_alone = bare.starts_with('{') && bare.ends_with('}');
    let names_a_tool = tools.iter().any(|spec| bare.contains(&spec["name"].to_string()));
    let has_arguments = bare.contains("\"arguments\"") || bare.contains("\"parameters\"");
    has_tag || (is_json_alone && names_a_tool && has_arguments)
}

/// The calls, if the whole text is `<tool_call>{"name": …, "arguments": …}</tool_call>`.
fn tagged_calls(text: &str) -> Option<Vec<ToolCall>> {
    let mut calls = Vec::new();

    // Each `?` here returns `None`. So one bad part means that no call is run.
    for part in text.strip_prefix("<tool_call>")?.split("<tool_call>") {
        let call: Value =
            serde_json::from_str(part.trim().trim_end_matches("</tool_call>")).ok()?;
        let arguments = call.get("arguments").filter(|arguments| arguments.is_object())?;
        calls.push(ToolCall::new(call["name"].as_str()?, arguments.clone()));
    }
    Some(calls)
}
