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
    for part in parts(original, original, &COMBINERS) {
        for (name, property) in part["properties"].as_object().into_iter().flatten() {
            add_choice(&mut schema["properties"][name], property);
        }
    }
    // Only what `allOf` combines applies to every call.
    let mut required = Vec::new();
    for part in parts(original, original, &["allOf"]) {
        required.extend(part["required"].as_array().into_iter().flatten());
    }
    required.sort_by_key(|name| name.as_str());
    required.dedup();
    schema["required"] = json!(required);

    let fields = schema.as_object_mut()?;
    for keyword in COMBINERS.iter().chain(&["$schema", "$ref", "not", "enum", "const"]) {
        fields.remove(*keyword);
    }
    repair(&mut schema);
    Some(schema)
}

/// `schema`, and all that it combines by these `keywords`.
fn parts<'a>(schema: &'a Value, root: &'a Value, keywords: &[&str]) -> Vec<&'a Value> {
    let mut found = vec![schema];
    // One step only, because references can form a circle.
    if let Some(reference) = schema["$ref"].as_str() {
        found.extend(root.pointer(reference.trim_start_matches('#')));
    }
    for keyword in keywords {
        for branch in schema[keyword].as_array().into_iter().flatten() {
            found.extend(parts(branch, root, keywords));
        }
    }
    found
}

/// If two alternatives describe one property differently, either description will do.
fn add_choice(known: &mut Value, other: &Value) {
    if known.is_null() {
        *known = other.clone();
    } else if known != other {
        *known = json!({"anyOf": [known.take(), other]});
    }
}

/// Models write `"3"` for `3`, a list as text, or an object where text is wanted. This gives `value`
/// the type that one of `schemas` asks for. What it cannot convert is left for the server to refuse.
pub fn convert(value: &mut Value, schemas: &[&Value], root: &Value) {
    let choices = Vec::from_iter(schemas.iter().flat_map(|schema| parts(schema, root, &COMBINERS)));
    let fits = |value: &Value| choices.iter().any(|choice| allows(choice, value));
    if !value.is_null() && !fits(value) {
        let converted = match value.as_str() {
            Some("True") => json!(true),
            Some("False") => json!(false),
            Some(text) => text.parse().unwrap_or(json!(text)),
            None => json!(value.to_string()),
        };
        if fits(&converted) {
            *value = converted;
        }
    }

    for (name, field) in value.as_object_mut().into_iter().flatten() {
        convert(
            field,
            &Vec::from_iter(choices.iter().map(|choice| &choice["properties"][name])),
            root,
        );
    }
    for item in value.as_array_mut().into_iter().flatten() {
        convert(item, &Vec::from_iter(choices.iter().map(|choice| &choice["items"])), root);
    }
}

fn allows(schema: &Value, value: &Value) -> bool {
    match value {
        Value::Null => has_type(schema, "null"),
        Value::Bool(_) => has_type(schema, "boolean"),
        Value::Number(_) => has_type(schema, "number") || has_type(schema, "integer"),
        Value::String(_) => has_type(schema, "string"),
        Value::Array(_) => has_type(schema, "array"),
        Value::Object(_) => has_type(schema, "object"),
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
