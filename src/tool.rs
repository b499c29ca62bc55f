//! Seam 2, a tool: a description that the model reads, and a function that we run.

use crate::{Result, Value};

/// `Send + Sync` and `&self` let several threads call one tool at once.
pub trait Tool: Send + Sync {
    /// All that the model ever learns about the tool: its `name`, its `description`, and its
    /// `parameters` as a JSON Schema. Every request carries this, so keep it short. Put limits in
    /// a description, because Ollama drops schema keywords such as `minimum` and `default`.
    fn spec(&self) -> Value;

    /// Does the work. The schema is only advice to the model, so check the arguments here.
    /// The model reads the `Err` too, so it should say what to do instead.
    fn call(&self, args: &Value) -> Result<String>;

    /// Whether this call changes nothing. A tool that doesn't say is assumed to write.
    fn only_reads(&self, _args: &Value) -> bool {
        false
    }
}

/// A required text argument. Models often send `60` for `"60"`, so a number will do.
pub fn text_arg(args: &Value, name: &str) -> Result<String> {
    match &args[name] {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("`{name}` is missing or not text. Call again and give it as text").into()),
    }
}
