//! Adding one delta to what came before, in the many forms that servers send.

use miniagent::Value;

/// Fields whose text comes a piece at a time. Any other, such as an id, may be repeated.
const GROWING: &[&str] = &[
    "content",
    "arguments",
    "thinking",
    "reasoning",
    "reasoning_content",
    "refusal",
    "text",
    "summary",
];

/// Adds `new` to `old`, where both are the field `name`. This also gathers the fields that we
/// don't know, which some providers require us to send back.
pub(crate) fn merge(old: &mut Value, name: &str, new: &Value) {
    match (old, new) {
        (_, Value::Null) => {}
        (Value::String(old), Value::String(new)) if GROWING.contains(&name) || new.is_empty() => {
            old.push_str(new);
        }
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in new {
                merge(old.entry(name).or_insert(Value::Null), name, value);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for item in new {
                append(old, item);
            }
        }
        (old, new) => *old = new.clone(),
    }
}

/// OpenRouter's `reasoning_details` is a list of blocks, and a block's text also comes in pieces.
fn append(list: &mut Vec<Value>, item: &Value) {
    let continues = |last: &Value| {
        let same_block = last["index"] == item["index"] && last["type"] == item["type"];
        same_block && !item["index"].is_null() && item["data"].is_null()
    };
    match list.last_mut() {
        Some(last) if continues(last) => merge(last, "item", item),
        _ => list.push(item.clone()),
    }
}

/// The place in `calls` of the call that `fragment` continues, or `None` if it begins a new one.
/// Some servers leave `index` out or always say 0, so a new id begins a call as a new index does.
pub(crate) fn continued_call(calls: &[Value], fragment: &Value) -> Option<usize> {
    let has_id = has_text(&fragment["id"]);
    let has_name = has_text(&fragment["function"]["name"]);

    let matches = |call: &Value| {
        let same_id = !has_id || call["id"] == fragment["id"];
        let same_index = fragment["index"].is_null() || call["index"] == fragment["index"];
        same_id && same_index
    };
    let place = match calls.iter().rposition(matches) {
        Some(place) => place,
        // With no index, a fragment that has only arguments belongs to the latest call.
        None if !has_id && !has_name && calls.last()?["index"].is_null() => calls.len() - 1,
        None => return None,
    };

    // Whole calls can come with one index, and with empty or repeated ids. Joined, both would be
    // lost. So a named call with arguments never continues one whose arguments are complete.
    let arguments = &fragment["function"]["arguments"];
    let has_arguments = !arguments.is_null() && *arguments != "";
    if has_name && has_arguments && is_complete(&calls[place]["function"]["arguments"]) {
        return None;
    }
    Some(place)
}

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

fn is_complete(arguments: &Value) -> bool {
    match arguments.as_str() {
        Some(text) => text.trim_end().ends_with('}') && serde_json::from_str::<Value>(text).is_ok(),
        None => arguments.is_object(),
    }
}
