//! Joins a stream's chunks into the JSON that the server would have sent whole, so that the core's
//! `decode` can take it from there.

use miniagent::{Result, Value, json, model::decode::text_of};

/// Fields whose text comes a piece at a time. Any other, such as an id, may be said many times.
const GROWING: [&str; 7] =
    ["content", "arguments", "reasoning", "reasoning_content", "refusal", "text", "summary"];

#[derive(Default)]
pub(crate) struct Draft {
    message: Value,
    calls: Vec<Value>,
    usage: Value,
    finish_reason: Value,
    /// The server has said that this is all.
    pub finished: bool,
}

impl Draft {
    /// Takes in one event's data, and returns the text that it adds.
    pub fn add(&mut self, data: &str) -> Result<String> {
        if data.is_empty() {
            return Ok(String::new());
        }
        let chunk: Value = serde_json::from_str(data).map_err(|_| "an event is not whole JSON")?;
        let choice = &chunk["choices"][0];
        let reason = choice["finish_reason"].as_str().unwrap_or_default();
        let failed = reason == "error" || chunk["object"] == "error";
        if failed || !chunk["error"].is_null() || !choice["error"].is_null() {
            return Err("the server sent an error".into());
        }
        if !reason.is_empty() {
            self.finish_reason = json!(reason);
            self.finished = true;
        }
        // Some providers put the usage inside the choice.
        merge(&mut self.usage, "usage", &choice["usage"]);
        merge(&mut self.usage, "usage", &chunk["usage"]);

        let mut delta = choice["delta"].as_object().cloned().unwrap_or_default();
        let fragments = delta.remove("tool_calls").unwrap_or_default();
        for fragment in fragments.as_array().into_iter().flatten() {
            self.add_to_call(fragment);
        }
        let text = text_of(&delta.remove("content").unwrap_or_default());
        delta.insert("content".into(), json!(text));
        merge(&mut self.message, "message", &Value::Object(delta));
        Ok(text)
    }

    /// Ollama sends a call whole, and llama.cpp a few characters at a time. Some servers leave
    /// `index` out or always say 0, so a new id opens a call just as a new index does.
    fn add_to_call(&mut self, fragment: &Value) {
        let (id, index) = (&fragment["id"], &fragment["index"]);
        let has_id = id.as_str().is_some_and(|id| !id.is_empty());
        let place = self.calls.iter().rposition(|call| {
            (!has_id || call["id"] == *id) && (index.is_null() || call["index"] == *index)
        });
        // With no index to go by, a fragment that has only arguments belongs to the latest call.
        let nameless = fragment["function"]["name"].as_str().unwrap_or_default().is_empty();
        let latest = self.calls.len().checked_sub(1);
        let latest = latest.filter(|&at| nameless && !has_id && self.calls[at]["index"].is_null());
        match place.or(latest) {
            Some(place) if !starts_over(&self.calls[place], fragment) => {
                merge(&mut self.calls[place], "call", fragment);
            }
            _ if fragment.is_object() => self.calls.push(fragment.clone()),
            _ => {}
        }
    }

    pub fn into_response(mut self) -> Value {
        for call in self.calls.iter_mut().filter_map(Value::as_object_mut) {
            call.remove("index"); // it only told us where a fragment went
        }
        self.message["tool_calls"] = json!(self.calls);
        let choice = json!({"message": self.message, "finish_reason": self.finish_reason});
        json!({"choices": [choice], "usage": self.usage})
    }
}

/// Whole calls can come with one index and with empty or repeated ids. Glued together, both would
/// be lost, so a named call with arguments never extends one whose arguments are complete.
fn starts_over(call: &Value, fragment: &Value) -> bool {
    let complete = |arguments: &Value| match arguments.as_str() {
        Some(text) => serde_json::from_str::<Value>(text).is_ok(),
        None => arguments.is_object(),
    };
    let (name, arguments) = (&fragment["function"]["name"], &fragment["function"]["arguments"]);
    let named = name.as_str().is_some_and(|name| !name.is_empty());
    named && !arguments.is_null() && *arguments != "" && complete(&call["function"]["arguments"])
}

/// Adds `new` to `old`, where both are the field `name`. This also gathers the fields that we
/// don't know, which some providers insist on getting back.
fn merge(old: &mut Value, name: &str, new: &Value) {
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
        (Value::Array(old), Value::Array(new)) => new.iter().for_each(|item| append(old, item)),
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
