//! MCP allows any JSON Schema, and providers do not. One schema that a provider dislikes makes it
//! refuse every request. So we loosen such schemas. The server still checks the real arguments.

use miniagent::{Value, json};

/// Keywords whose value is a list of schemas to combine.
const COMBINERS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// A tool's `inputSchema` as `parameters`, or `None` if it does not describe an object.
pub fn parameters(original: &Value) -> Option<Value> {
    let mut schema = Value::Object(original.as_object()?.clone());
    if !schema["type"].is_null() && !has_type(&schema, "object") {
        return None;
    }

    // OpenAI wants a plain object at the top, so we offer the properties of every alternative.
    schema["type"] = json!("object");
    schema["properties"] = json!({});
    schema["required"] = json!([]);
    merge(&mut schema, original, original, true);

    let fields = schema.as_object_mut()?;
    for keyword in COMBINERS.iter().chain(&["$schema", "$ref", "not", "enum", "const"]) {
        fields.remove(*keyword);
    }
    repair(&mut schema);
    Some(schema)
}

/// Adds the properties of `part`, and of all that it combines, to `top`.
fn merge(top: &mut Value, part: &Value, root: &Value, always_applies: bool) {
    add_properties(top, part, always_applies);

    // One step only, because references can form a circle.
    if let Some(reference) = part["$ref"].as_str()
        && let Some(target) = root.pointer(reference.trim_start_matches('#'))
    {
        add_properties(top, target, always_applies);
    }

    for keyword in COMBINERS {
        for branch in part[keyword].as_array().unwrap_or(&Vec::new()) {
            merge(top, branch, root, always_applies && keyword == "allOf");
        }
    }
}

fn add_properties(top: &mut Value, part: &Value, always_applies: bool) {
    if let Some(properties) = part["properties"].as_object() {
        for (name, property) in properties {
            let known = &mut top["properties"][name];
            if known.is_null() {
                *known = property.clone();
            } else if known != property {
                add_choice(known, property);
            }
        }
    }

    if always_applies && let Some(required) = top["required"].as_array_mut() {
        for name in part["required"].as_array().unwrap_or(&Vec::new()) {
            if !required.contains(name) {
                required.push(name.clone());
            }
        }
    }
}

/// Two alternatives describe one property differently, so either description will do.
fn add_choice(known: &mut Value, other: &Value) {
    match known.get_mut("anyOf").and_then(Value::as_array_mut) {
        Some(choices) => choices.push(other.clone()),
        None => *known = json!({"anyOf": [known.take(), other]}),
    }
}

/// Repairs `schema` and every schema inside it. Defaults and examples are data, and stay.
fn repair(schema: &mut Value) {
    // `true` means "anything", which Ollama understands only as `{}`.
    if !schema.is_object() {
        *schema = json!({});
    }
    // OpenAI wants one schema for a list's items.
    if schema["items"].is_array() {
        schema["items"] = json!({"anyOf": schema["items"].take()});
    }
    if has_type(schema, "array") && schema["items"].is_null() {
        schema["items"] = json!({});
    }

    let Some(fields) = schema.as_object_mut() else { return };
    if fields.get("required").is_some_and(|names| names[0].is_null()) {
        fields.remove("required"); // it is empty, or is not a list
    }

    for (keyword, value) in fields {
        match (keyword.as_str(), value) {
            (
                "properties" | "patternProperties" | "$defs" | "definitions",
                Value::Object(named),
            ) => {
                named.retain(|_, inner| *inner != false); // `false` means "never give this"
                named.values_mut().for_each(repair);
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(list)) => {
                list.iter_mut().for_each(repair);
            }
            ("items", inner) => repair(inner),
            ("additionalProperties", inner) if inner.is_object() => repair(inner),
            _ => {}
        }
    }
}

/// `type` is one name, or a list of names.
fn has_type(schema: &Value, name: &str) -> bool {
    match &schema["type"] {
        Value::Array(names) => names.contains(&json!(name)),
        other => other == name,
    }
}
