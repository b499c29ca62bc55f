//! Lesson 27's solution: a sampler, and a parser for tool calls.

use miniagent::Result;
use serde_json::{Value, json};

pub fn sample(scores: &[f64], temperature: f64, random: f64) -> usize {
    let mut best = 0;
    for (index, score) in scores.iter().enumerate() {
        if *score > scores[best] {
            best = index;
        }
    }
    if temperature == 0.0 {
        return best;
    }

    // Without the subtraction, a low temperature would give weights too large for an `f64`.
    let mut weights = Vec::new();
    for score in scores {
        weights.push(((score - scores[best]) / temperature).exp());
    }

    let total: f64 = weights.iter().sum();
    let mut end = 0.0;
    for (index, weight) in weights.iter().enumerate() {
        end += weight;
        if random * total < end {
            return index;
        }
    }
    best
}

pub fn tool_calls(text: &str) -> Result<Vec<Value>> {
    let mut calls = Vec::new();

    // What comes before the first tag is no call.
    for piece in text.split("<tool_call>").skip(1) {
        let (inside, _) = piece.split_once("</tool_call>").ok_or("a call has no closing tag")?;
        let call: Value = serde_json::from_str(inside)?;
        let name = call["name"].as_str().ok_or("a call has no name")?;

        let id = format!("call_{}", calls.len() + 1);
        let function = json!({"name": name, "arguments": call["arguments"].to_string()});
        calls.push(json!({"id": id, "type": "function", "function": function}));
    }
    Ok(calls)
}

#[cfg(test)]
mod checks;
