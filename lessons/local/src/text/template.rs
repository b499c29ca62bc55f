//! The model's own chat template, which writes messages and tools as one text.

use crate::{Result, about};
use minijinja::value::Serde;
use minijinja::{Environment, syntax::SyntaxConfig};
use serde_json::Value;
use std::path::Path;

pub struct Template(Environment<'static>);

impl Template {
    pub fn load(folder: &Path) -> Result<Template> {
        let path = folder.join("chat_template.jinja");
        let source = std::fs::read_to_string(&path).map_err(|error| about(&path, error))?;

        // Templates are written for Python's `transformers`, so these are its settings.
        let mut jinja = Environment::new();
        jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        jinja.add_filter("tojson", |value: Serde<Value>| python_json(&value));

        // Git on Windows can change a file's line endings, and the model would notice.
        let source = source.replace("\r\n", "\n");
        jinja.add_template_owned("chat", source).map_err(|error| about(&path, error))?;
        Ok(Template(jinja))
    }

    /// `conversation` has `messages` and `tools`. The text ends where the model's turn begins.
    pub fn render(&self, mut conversation: Value) -> Result<String> {
        conversation["add_generation_prompt"] = true.into();
        Ok(self.0.get_template("chat")?.render(Serde(&conversation))?)
    }
}

/// JSON as Python writes it, with a space after `,` and `:`. The model was trained on that form.
fn python_json(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(python_json).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(fields) => {
            let mut pairs = Vec::new();
            for (name, value) in fields {
                pairs.push(format!("{}: {}", Value::from(name.as_str()), python_json(value)));
            }
            format!("{{{}}}", pairs.join(", "))
        }
        Value::Number(number) if number.is_f64() => python_float(number.as_f64().unwrap_or(0.0)),
        other => other.to_string(),
    }
}

/// Python gives an exponent a sign and two digits: `1e-05`.
fn python_float(number: f64) -> String {
    let text = format!("{number:?}");
    match text.split_once('e') {
        Some((digits, power)) => format!("{digits}e{:+03}", power.parse().unwrap_or(0)),
        None => text,
    }
}

#[test]
fn json_is_written_as_python_writes_it() {
    let python =
        r#"{"z": [1, 2.0, 1e-05, 1e+16, 0.0001], "a": {"茶": "<\"\n>", "b": null}, "e": []}"#;
    assert_eq!(python_json(&python.parse().unwrap()), python);
}
