//! A tool of your own. Copy this file to make another.

use miniagent::{Result, Tool, Value, json, tool::text_arg};

pub struct CountWords;

impl Tool for CountWords {
    /// All that the model knows about the tool. Say what it does, and when to use it.
    fn spec(&self) -> Value {
        json!({
            "name": "count_words",
            "description": "Count the words in a text. Use it when asked how long a text is.",
            "parameters": {
                "type": "object",
                "properties": {
                    "text": {"type": "string", "description": "The text, with spaces between words"}
                },
                "required": ["text"]
            }
        })
    }

    /// Does the work. The model reads an `Err` too, so an error should say what to do next.
    fn call(&self, args: &Value) -> Result<String> {
        let text = text_arg(args, "text")?;
        let count = text.split_whitespace().count();
        Ok(format!("{count} words"))
    }

    /// `true` promises that a call changes nothing, so the user is not asked to approve it.
    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
