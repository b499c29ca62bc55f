//! A tool's arguments. Models write `"5"` for `5`, and `null` or `""` for "not given", so those
//! are understood. Anything else is an error: to fall back on the default would hide the mistake.

use miniagent::{Result, Value, tool::text_arg};

/// An argument's real name, and the other names that models give it.
pub type Synonyms = (&'static str, &'static [&'static str]);

/// The usual names for a file's path.
pub const PATH: Synonyms = ("path", &["file_path", "filepath", "filename", "file_name", "file"]);

/// A copy of `args` in which an argument that came under a synonym has its real name too.
/// If the call gives both names, the real one counts.
pub fn with_synonyms(args: &Value, table: &[Synonyms]) -> Value {
    let mut args = args.clone();
    for (name, synonyms) in table {
        for synonym in *synonyms {
            if args[name].is_null() && !args[synonym].is_null() {
                args[name] = args[synonym].clone();
            }
        }
    }
    args
}

/// Text, or `None` if it is missing, `null` or empty.
pub fn optional_text(args: &Value, name: &str) -> Result<Option<String>> {
    if is_left_out(&args[name]) {
        return Ok(None);
    }
    Ok(Some(text_arg(args, name)?))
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
