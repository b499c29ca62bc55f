//! The kinds of argument that the core has no helper for. Models write `"true"` for `true`, and
//! `null` or `""` for "not given". Anything else is an error: a default would hide the mistake.

use miniagent::{Result, Value, tool::text_arg};

/// Text, or `None` if it is missing, `null` or empty.
pub fn optional_text(args: &Value, name: &str) -> Result<Option<String>> {
    if is_left_out(&args[name]) {
        return Ok(None);
    }
    Ok(Some(text_arg(args, name)?))
}

/// True or false, with or without quotes. Left out, it is false.
pub fn flag(args: &Value, name: &str) -> Result<bool> {
    match &args[name] {
        value if is_left_out(value) => Ok(false),
        Value::Bool(value) => Ok(*value),
        Value::String(text) if text.eq_ignore_ascii_case("true") => Ok(true),
        Value::String(text) if text.eq_ignore_ascii_case("false") => Ok(false),
        value => Err(format!("`{name}` is {value}. Give true or false").into()),
    }
}

/// A list. Models also send one as a string that holds its JSON.
pub fn list(args: &Value, name: &str) -> Result<Vec<Value>> {
    let items = match &args[name] {
        Value::String(text) => serde_json::from_str(text),
        value => serde_json::from_value(value.clone()),
    };
    Ok(items.or(Err(format!("give `{name}` as a JSON list")))?)
}

fn is_left_out(value: &Value) -> bool {
    value.is_null() || value == ""
}
