//! Lesson 15's solution.

use miniagent::Result;

/// Adds `new_line` below the one line of `text` that contains `anchor`.
/// Every line of `text` has an ending: all `\n`, or all `\r\n`.
fn insert_after(text: &str, anchor: &str, new_line: &str) -> Result<String> {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut result = String::new();
    let mut found = Vec::new();
    for (index, line) in text.lines().enumerate() {
        result += &format!("{line}{ending}");
        if line.contains(anchor) {
            result += &format!("{new_line}{ending}");
            found.push(index + 1);
        }
    }
    match found.len() {
        0 => Err(format!("no line contains {anchor:?}. Read the file again").into()),
        1 => Ok(result),
        _ => Err(format!("{anchor:?} is on lines {found:?}. Quote more of the line").into()),
    }
}

mod checks;
