//! From a model's text to a call or an answer. It forgives decoration, but never guesses.

use crate::label::{Found, Label, first_label, labels};
use miniagent::{Message, Result, Role, ToolCall, Value};

/// Whichever comes first decides: an action or a final answer. Nothing after an action's input is
/// read, since the tool has not run and the model can only be making it up.
///
/// The `Err` is written for the model to read.
pub fn parse(text: &str) -> Result<Message> {
    for found in labels(text) {
        let rest = &text[found.end..];
        match found.label {
            Label::Thought | Label::ActionInput => {}
            Label::Action if is_no_action(rest) => {}
            Label::Action => {
                if let Some(inner) = answer_as_action(rest) {
                    return answer(&rest[inner.end..], &inner);
                }
                let thought = Message::new(Role::Assistant, thought(&text[..found.start]));
                return Ok(Message { tool_calls: vec![action(rest)?], ..thought });
            }
            Label::FinalAnswer => return answer(rest, &found),
            Label::Observation => return Err("only a tool may write an Observation".into()),
        }
    }
    Err("the reply has neither an Action nor a Final Answer".into())
}

/// Some models fill in every line of the form, even when they need no tool.
fn is_no_action(rest: &str) -> bool {
    let name = undecorated(rest.lines().next().unwrap_or_default()).to_lowercase();
    name == "none" || name == "n/a"
}

/// Small models write `Action: Final Answer: 48`, since every reply before began with `Action:`.
fn answer_as_action(rest: &str) -> Option<Found> {
    first_label(rest).filter(|found| found.start == 0 && found.label == Label::FinalAnswer)
}

fn thought(before: &str) -> &str {
    let start = first_label(before).map_or(0, |found| found.end);
    without_closers(before[start..].trim())
}

/// `rest` is all that follows `Action:`.
fn action(rest: &str) -> Result<ToolCall> {
    let input = first_label(rest).filter(|found| found.label == Label::ActionInput);
    let input = input.ok_or("an Action needs an Action Input line after it, even if only {}")?;
    let name = undecorated(&rest[..input.start]);
    if name.is_empty() || name.contains(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)) {
        return Err("the Action must be a tool's name and nothing else".into());
    }
    Ok(ToolCall::new(name, arguments(&rest[input.end..])?))
}

/// serde reads one value and stops. So braces or labels inside a string cannot confuse us, and
/// whatever follows the object is left unread.
fn arguments(rest: &str) -> Result<Value> {
    let json = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '`' || c == '*');
    let json = json.trim_start_matches(|c: char| "jsonJSON".contains(c)); // a fence's language
    match serde_json::Deserializer::from_str(json).into_iter().next() {
        Some(Ok(Value::Object(fields))) => Ok(Value::Object(fields)),
        Some(Err(error)) => Err(format!("the Action Input is not a JSON object ({error})").into()),
        _ => Err("the Action Input must be one JSON object, even if only {}".into()),
    }
}

/// An answer runs to the end of the text, since it may well have a line that starts `Action:`.
fn answer(rest: &str, label: &Found) -> Result<Message> {
    let text = without_closers(rest.trim()).replacen(&label.open_bold, "", 1);
    if text.trim().is_empty() {
        return Err("the Final Answer is empty".into());
    }
    Ok(Message::new(Role::Assistant, text.trim()))
}

fn undecorated(name: &str) -> &str {
    let decoration = |c: char| c.is_whitespace() || "*`\"'[]().。".contains(c);
    without_closers(name.trim()).trim_matches(decoration)
}

/// Drops what closes something that this text never opened: the fence around a whole reply, or a
/// tag such as `</s>` or `<|im_end|>`. An answer's own code block or HTML stays.
fn without_closers(mut text: &str) -> &str {
    // Real replies end in one or two. The bound keeps a runaway model from wasting our time.
    for _ in 0..8 {
        let (before, tag) = text.split_at(text.rfind('<').unwrap_or(text.len()));
        if is_stray(tag, before) {
            text = before.trim_end();
        } else if text.ends_with("```") && text.matches("```").count() % 2 == 1 {
            text = text.trim_end_matches('`').trim_end();
        }
    }
    text
}

fn is_stray(tag: &str, before: &str) -> bool {
    let Some(inside) = tag.strip_prefix('<').and_then(|tag| tag.strip_suffix('>')) else {
        return false;
    };
    match inside.strip_prefix('/') {
        Some(name) => {
            !before.contains(&format!("<{name}>")) && !before.contains(&format!("<{name} "))
        }
        None => inside.starts_with(['|', '｜']) || inside == "end_of_turn" || inside == "eos",
    }
}
