//! Models write `path` for `filename`, and `rename` for `move`. The meaning is
//! clear, so we correct the word, and save a step.

use crate::{Message, Registry, Value, json};

/// Each row is a set of names for the same thing, with `|` between them.
const ARGUMENTS: [&str; 3] = [
    "filename|path|file|file_path|file_name|folder|directory|source",
    "content|text",
    "destination|new_name|new_path|to",
];
const ACTIONS: [(&str, &str); 3] = [("rename", "move"), ("remove", "delete"), ("ls", "list")];

/// The loop does this before any hook looks at a call. Otherwise a hook that
/// guards `move` would let `rename` through.
pub fn correct_calls(reply: &mut Message, tools: &Registry) {
    for call in &mut reply.tool_calls {
        if let (Ok(tool), Ok(args)) = (tools.find(&call.function.name), call.arguments()) {
            let better = corrected(&args, &tool.spec());
            if better != args {
                call.function.arguments = better.to_string();
            }
        }
    }
}

/// The arguments in the words of `spec`. A name that the spec has is never changed.
pub fn corrected(args: &Value, spec: &Value) -> Value {
    let known = &spec["parameters"]["properties"];
    let mut args = args.as_object().cloned().unwrap_or_default();

    for row in ARGUMENTS {
        let mut names = row.split('|');
        let given = names.clone().find(|name| known[name].is_null() && args.contains_key(*name));
        let missing = names.find(|name| !known[name].is_null() && !args.contains_key(*name));
        if let (Some(given), Some(missing)) = (given, missing) {
            let value = args.remove(given).unwrap_or_default();
            args.insert(missing.to_string(), value);
        }
    }

    let actions = known["action"]["enum"].as_array().cloned().unwrap_or_default();
    for (given, meant) in ACTIONS.map(|(given, meant)| (json!(given), json!(meant))) {
        let is_unknown = args.get("action") == Some(&given) && !actions.contains(&given);
        if is_unknown && actions.contains(&meant) {
            args.insert("action".to_string(), meant);
        }
    }
    Value::Object(args)
}
