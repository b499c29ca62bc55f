//! Lesson 8: read a stream. Check it with `cargo lesson check 8`.

use miniagent::{OnText, Result, Value};

/// Reads a stream's lines as they arrive, and returns the whole text.
fn read_stream(lines: impl Iterator<Item = String>, on_text: OnText) -> Result<String> {
    // TODO: this shows nothing until the end, and takes half a reply for a whole one.
    // 1. Give each piece to `on_text` as it comes, and give up at once if that fails.
    // 2. If the lines run out before `[DONE]`, return an error.
    let mut text = String::new();
    for line in lines {
        let Some(data) = line.strip_prefix("data: ") else { continue };
        if data == "[DONE]" {
            break;
        }
        let chunk: Value = data.parse()?;
        let piece = chunk["choices"][0]["delta"]["content"].as_str().unwrap_or_default();
        text += piece;
    }
    on_text(&text)?;
    Ok(text)
}

mod checks;
