//! Lesson 8's solution.

use miniagent::{OnText, Result, Value};

/// Reads a stream's lines as they arrive, and returns the whole text.
fn read_stream(lines: impl Iterator<Item = String>, on_text: OnText) -> Result<String> {
    let mut text = String::new();
    for line in lines {
        let Some(data) = line.strip_prefix("data: ") else { continue };
        if data == "[DONE]" {
            return Ok(text);
        }
        let chunk: Value = data.parse()?;
        let piece = chunk["choices"][0]["delta"]["content"].as_str().unwrap_or_default();
        on_text(piece)?;
        text += piece;
    }
    Err("the stream ended before the reply did".into())
}

mod checks;
