//! Lesson 15: an edit that cannot land in the wrong place. Check it with `cargo lesson check 15`.

use miniagent::Result;

/// Adds `new_line` below the one line of `text` that contains `anchor`.
/// Every line of `text` has an ending: all `\n`, or all `\r\n`.
fn insert_after(text: &str, anchor: &str, new_line: &str) -> Result<String> {
    // TODO: this adds it below every such line, and says nothing if there is none. Return an error
    // for none, and for several an error with their line numbers. Keep the file's line endings.
    let mut result = String::new();
    for line in text.lines() {
        result += &format!("{line}\n");
        if line.contains(anchor) {
            result += &format!("{new_line}\n");
        }
    }
    Ok(result)
}

mod checks;
