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
        Value::Number(_) | Value::Bool(_) => Ok(args[name].to_string()),
        Value::Null => Err(format!("`{name}` is missing. Call the tool again, with it").into()),
        _ => Err(format!("`{name}` is a list or an object. Call again, with it as text").into()),
    }
}

/// A whole number that may be left out. Models write 5 as `5`, `5.0` or `"5"`.
pub fn number_arg(args: &Value, name: &str) -> Result<Option<usize>> {
    // As JSON text, all three are the digits with something around them.
    let given = args[name].to_string();
    match given.trim_matches(['"', ' ']).trim_end_matches(".0") {
        "null" | "" => Ok(None),
        digits => match digits.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(format!("`{name}` is {given}. Give a whole number, 0 or more").into()),
        },
    }
}

/// Refuses an argument that the spec does not name. If we ignored it, the model
/// would believe that it had an effect.
pub fn check_names(args: &Value, spec: &Value) -> Result<()> {
    let schema = &spec["parameters"];
    let known = names_in(&schema["properties"]);

    // A schema may name no arguments at all, or say that it takes others too.
    let takes_others = schema.get("additionalProperties").is_some_and(|others| others != false);
    let takes_any = known.is_empty() || takes_others;

    for name in names_in(args) {
        if !takes_any && !known.contains(&name) {
            return Err(format!("there is no argument `{name}`. Use only {known:?}").into());
        }
    }
    Ok(())
}

/// The keys of a JSON object. Any other value has none.
fn names_in(object: &Value) -> Vec<&String> {
    object.as_object().map(|fields| fields.keys().collect()).unwrap_or_default()
}
