//! Lesson 27: the two ends of a model server. Check them with `cargo lesson check 27`.
#![allow(unused_imports, unused_variables)] // only until you use them

use miniagent::Result;
use serde_json::{Value, json};

/// Chooses one of the scores, and returns its index. The scores can be in any order.
///
/// - At temperature 0, the highest score wins.
/// - Otherwise a score's weight is `((score - highest) / temperature).exp()`. Lay the weights end
///   to end, in the order of the scores. `random` is from 0 up to 1, and points at a place on that
///   line: 0.5 is the middle. The score whose weight is at that place wins.
pub fn sample(scores: &[f64], temperature: f64, random: f64) -> usize {
    // TODO: this always takes the first, so every run is the same.
    0
}

/// Finds each `<tool_call>{"name": …, "arguments": {…}}</tool_call>` in the model's text.
///
/// Return them as lesson 0's server does, each with an id of its own:
/// `{"id": "call_1", "type": "function", "function": {"name": …, "arguments": "JSON in a string"}}`
///
/// A call with no closing tag, with broken JSON or with no name is an error.
pub fn tool_calls(text: &str) -> Result<Vec<Value>> {
    // TODO: this finds no calls, so the agent takes a call for the answer.
    Ok(Vec::new())
}

#[cfg(test)]
mod checks;
