//! Lesson 2: write a tool. Check it with `cargo lesson check 2`.
#![allow(unused)] // only until you fill the gaps

use miniagent::{Result, Tool, Value, json, tool::text_arg};

/// Each tea, and how many tins of it are on the shelf.
const SHELF: [(&str, u32); 3] = [("jasmine", 12), ("oolong", 0), ("sencha", 7)];

pub struct Stock;

impl Tool for Stock {
    fn spec(&self) -> Value {
        // TODO: add the schema of its one required argument: a string named `tea`.
        // TODO: last, score this poor description on a real model, and then improve it.
        json!({"name": "stock", "description": "Look up a value."})
    }

    fn call(&self, args: &Value) -> Result<String> {
        // TODO: answer as in "12 tins". `Sencha` and `sencha` are the same tea.
        // For a tea that we don't sell, return an error that names the teas that we do sell.
        Ok(String::new())
    }

    // TODO: add the method that says that this tool changes nothing.
}

#[cfg(test)]
mod checks;
