//! Cutting a long text, and reading on from the cut. Limits are in bytes, which
//! follow tokens across languages better than characters do.

use crate::{Registry, Result, ToolCall, Value};

/// Keeps the first `limit` bytes, never half a character, and says what is missing.
pub fn clip(text: &str, limit: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(limit));
    if rest.is_empty() {
        return kept.to_string();
    }
    format!("{kept}… [cut: {} more bytes]", rest.len())
}

/// Clips a call's result. If the tool takes a `start_byte`, says how to read on.
pub fn clip_result(text: &str, limit: usize, tools: &Registry, call: &ToolCall) -> String {
    let mut clipped = clip(text, limit);
    if text.len() > limit
        && let Ok(tool) = tools.find(&call.function.name)
        && tool.spec()["parameters"]["properties"]["start_byte"].is_object()
        && let Ok(start) = start_byte(&call.arguments().unwrap_or_default())
    {
        let next = start.saturating_add(text.floor_char_boundary(limit));
        clipped += &format!(" To read on, repeat the call with start_byte {next}.");
    }
    clipped
}

/// The part of `text` that a call's `start_byte` asks for.
pub fn from_start_byte(text: &str, args: &Value) -> Result<String> {
    let start = start_byte(args)?;
    if start > text.len() {
        return Err(format!("there are only {} bytes. Use start_byte 0", text.len()).into());
    }
    Ok(text[text.floor_char_boundary(start)..].to_string())
}

/// Models send the number as `8000` or as `"8000"`.
fn start_byte(args: &Value) -> Result<usize> {
    match args["start_byte"].to_string().trim_matches('"') {
        "null" | "" => Ok(0),
        text => Ok(text.parse().or(Err("give `start_byte` as a whole number, from 0"))?),
    }
}
