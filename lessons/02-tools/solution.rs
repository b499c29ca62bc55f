//! Lesson 2's solution.

use miniagent::{Result, Tool, Value, json, tool::text_arg};

/// Each tea, and how many tins of it are on the shelf.
const SHELF: [(&str, u32); 3] = [("jasmine", 12), ("oolong", 0), ("sencha", 7)];

pub struct Stock;

impl Tool for Stock {
    fn spec(&self) -> Value {
        json!({
            "name": "stock",
            "description": "Count the tins of one tea on the shelf. Use it when asked about stock.",
            "parameters": {
                "type": "object",
                "properties": {
                    "tea": {"type": "string", "description": "The name of the tea"}
                },
                "required": ["tea"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let tea = text_arg(args, "tea")?.to_lowercase();

        let mut names = Vec::new();
        for (name, tins) in SHELF {
            if name == tea {
                return Ok(format!("{tins} tins"));
            }
            names.push(name);
        }
        Err(format!("we don't sell {tea}. Ask about one of {names:?}").into())
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

#[cfg(test)]
mod checks;
