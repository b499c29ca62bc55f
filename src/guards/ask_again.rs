//! A call gets lost on its way. The server misses it and passes it on as text, or drops
//! it and sends nothing. Either would look like an answer, with nothing done.

use super::cut_replies::WRITE_LESS;
use crate::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, Value};
use std::sync::Arc;

const NO_CALL: &str = "Your reply had no answer and no valid tool call, so nothing was run. \
    To use a tool, make a real call to one of your tools. To show a call as an example, \
    explain it in a sentence, and put it in backticks.";

pub struct AskAgain(pub Arc<dyn Model>);

impl Model for AskAgain {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut first = self.0.chat(request, on_text)?;
        if !is_lost(&mut first.message, &request.tools) {
            return Ok(first);
        }

        // These two go into our copy of the request. Memory never sees the mistake.
        let mut again = request.clone();
        let note = if first.cut_short { WRITE_LESS } else { NO_CALL };
        again.messages.push(Message::new(Role::Assistant, format!("{}…", first.message.content)));
        again.messages.push(Message::new(Role::User, note));

        let mut second = self.0.chat(&again, on_text)?;
        if is_lost(&mut second.message, &request.tools) && !second.message.is_empty() {
            let text = second.message.content;
            return Err(
                format!("the model wrote its call as text, so it was not run:\n{text}").into()
            );
        }

        // The first try cost tokens too.
        if let (Some(total), Some(more)) = (&mut second.usage, first.usage) {
            *total += more;
        }
        second.warning = second.warning.or(first.warning);
        Ok(second)
    }
}

/// Whether the reply is empty, or has a call in its text that we cannot be sure of.
/// A call that we can be sure of becomes a real one.
fn is_lost(reply: &mut Message, tools: &[Value]) -> bool {
    if tools.is_empty() || !reply.tool_calls.is_empty() {
        return false;
    }
    if let Some(calls) = tagged_calls(&reply.content) {
        reply.tool_calls = calls;
        reply.content.clear();
        return false;
    }

    // An answer may quote a tag in backticks. Every second piece is outside them.
    let mut prose = reply.content.split('`').step_by(2);
    let has_tag = prose.any(|text| text.contains("<tool_call>") || text.contains("<function="));

    // JSON alone, perhaps in a fence, may be a call or an example. So we never run it.
    let bare = reply.content.trim_start_matches(['`', '[', '\n', ' ']).trim_start_matches("json");
    let names_a_tool = tools.iter().any(|spec| bare.contains(&spec["name"].to_string()));
    let has_arguments = bare.contains("\"arguments\"") || bare.contains("\"parameters\"");
    let is_json_alone = bare.trim_start_matches(['[', '\n', ' ']).starts_with('{')
        && bare.trim_end_matches(['`', ']', '\n', ' ']).ends_with('}');
    reply.is_empty() || has_tag || (is_json_alone && names_a_tool && has_arguments)
}

/// The calls, if the whole text is `<tool_call>{"name": …, "arguments": …}</tool_call>`.
fn tagged_calls(text: &str) -> Option<Vec<ToolCall>> {
    let mut calls = Vec::new();
    for part in text.strip_prefix("<tool_call>")?.split("<tool_call>") {
        let call: Value =
            serde_json::from_str(part.trim().trim_end_matches("</tool_call>")).ok()?;
        let arguments = call.get("arguments").filter(|arguments| arguments.is_object())?;
        calls.push(ToolCall::new(call["name"].as_str()?, arguments.clone()));
    }
    Some(calls)
}
