//! A tool is a description that the model reads, and a function that we run.

use crate::{Result, Value};

/// `Send + Sync` lets several threads call one tool at the same time.
pub trait Tool: Send + Sync {
    /// All that the model ever learns about the tool: its `name`, its
    /// `description`, and its `parameters` as a JSON Schema.
    ///
    /// Every request carries this, so keep it short. Put limits in a description,
    /// because Ollama drops schema keywords such as `minimum` and `default`.
    fn spec(&self) -> Value;

    /// Does the work. The model may ignore the schema, so check the arguments.
    /// The model reads an `Err` too, so the error should say what to do instead.
    fn call(&self, args: &Value) -> Result<String>;

    /// Whether this call changes nothing. By default we assume that it writes.
    fn only_reads(&self, _args: &Value) -> bool {
        false
    }
}

/// The text of a required argument.
pub fn text_arg(args: &Value, name: &str) -> Result<String> {
    match &args[name] {
        Value::String(text) => Ok(text.clone()),
        // Models often send `60` where the schema asks for `"60"`.
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("`{name}` is missing. Call the tool again, with `{name}` as text").into()),
    }
}
