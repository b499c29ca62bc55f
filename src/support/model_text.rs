//! Finding structure in a model's free text: calls, tags and numbered steps.

use crate::support::quirks::{as_json_text, unescape_name};
use crate::{Message, Registry, Result, ToolCall, Value};

/// What local models put around and between calls that they write as text.
const WRAPPERS: [&str; 7] = ["<tool_call>", "</tool_call>", "```json", "```", "[", "]", ","];
const QUOTES: [char; 9] = ['"', '\'', '“', '”', '‘', '’', '「', '」', '`'];

/// The start of a step: `1. `, `2) `, `**Step 3:** ` or `4、`. But not `4.5`.
const STEP_NUMBER: &str = r"^[ *#]*(?:[Ss]tep )?[0-9]+(?:[.):]\** +|[、：])";

/// If a reply is nothing but calls written as text, makes real calls of them.
pub fn find_calls_in_text(message: &mut Message, tools: &Registry) {
    if message.tool_calls.is_empty()
        && let Some(calls) = written_calls(&message.content, tools)
    {
        message.tool_calls = calls;
        message.content.clear();
    }
}

/// `None` as soon as any part of the text is not a call to one of `tools`.
fn written_calls(text: &str, tools: &Registry) -> Option<Vec<ToolCall>> {
    let mut calls = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| rest.starts_with(*wrapper)) {
            rest = rest[wrapper.len()..].trim_start();
            continue;
        }

        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let value: Value = values.next()?.ok()?;
        rest = rest[values.byte_offset()..].trim_start();

        // With a description, this is a copy of a tool's spec and not a call.
        let function = value.get("function").unwrap_or(&value);
        let name = unescape_name(function["name"].as_str()?);
        if tools.find(name).is_err() || function.get("description").is_some() {
            return None;
        }
        let arguments = function.get("arguments").or(function.get("parameters"))?;
        let mut call = ToolCall::new(name, Value::Null);
        call.function.arguments = as_json_text(arguments);
        calls.push(call);
    }
    if calls.is_empty() { None } else { Some(calls) }
}

/// Where `closer` ends the thinking. An answer that only mentions the tag has no such place.
pub fn find_unquoted(text: &str, opener: &str, closer: &str) -> Option<usize> {
    for (place, _) in text.match_indices(closer) {
        let before = &text[..place];
        let after = &text[place + closer.len()..];

        let in_code = before.matches('`').count() % 2 == 1;
        let in_quotes = before.ends_with(QUOTES) && after.starts_with(QUOTES);
        let in_sentence = before.ends_with(' ') && !after.starts_with('\n');
        let in_example = before.contains(opener) && !before.starts_with(opener);
        if !(in_code || in_quotes || in_sentence || in_example) {
            return Some(place);
        }
    }

    // After a real opener, a closer that only looks quoted is better than none.
    if text.starts_with(opener) { text.find(closer) } else { None }
}

/// The numbered lines of a plan, without their numbers or the talk around them.
pub fn numbered_steps(text: &str) -> Result<Vec<String>> {
    let number = regex::Regex::new(STEP_NUMBER)?;
    let mut steps = Vec::new();
    for line in text.lines() {
        if let Some(found) = number.find(line.trim_end()) {
            steps.push(line[found.end()..].trim().to_string());
        }
    }
    steps.retain(|step| !step.is_empty());
    Ok(steps)
}
