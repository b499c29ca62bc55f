//! Optional arguments. Models write `"5"` for `5`, and `null` or `""` for "not given", so those
//! are understood. Anything else is an error: to fall back on the default would hide the mistake.

use miniagent::{Result, Value, tool::text_arg};

/// Text, or `None` if it is missing, `null` or empty.
pub fn optional_text(args: &Value, name: &str) -> Result<Option<String>> {
    if is_left_out(&args[name]) {
        return Ok(None);
    }
    text_arg(args, name).map(Some)
}

/// A whole number from 0 up, written as `5`, `5.0` or `"5"`.
pub fn optional_number(args: &Value, name: &str) -> Result<Option<usize>> {
    let value = &args[name];
    if is_left_out(value) {
        return Ok(None);
    }
    let text = text_arg(args, name).unwrap_or_default();
    match text.trim().trim_end_matches(".0").parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(format!("`{name}` is {value}. Give a whole number, 0 or more").into()),
    }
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

fn is_left_out(value: &Value) -> bool {
    value.is_null() || value == ""
}
