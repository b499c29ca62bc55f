//! Arithmetic. Models are bad at it, and they repeat our result as a fact.

use super::arithmetic;
use crate::tool::text_arg;
use crate::{Result, Tool, Value, json};

/// There is no example here, because small models copy examples.
const DESCRIPTION: &str = "Calculate a math expression, keeping its parentheses. \
    Wait for the number before you use it in another tool.";

/// It has no fields, because it needs no settings.
pub struct Calculator;

impl Tool for Calculator {
    fn spec(&self) -> Value {
        json!({
            "name": "calculator",
            "description": DESCRIPTION,
            "parameters": {
                "type": "object",
                "properties": {"expression": {"type": "string"}},
                "required": ["expression"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let expression = text_arg(args, "expression")?;

        // This gives only the digits that are certain, or else an error.
        arithmetic::calculate(&expression)
    }

    /// A sum changes nothing, so nobody needs to approve it.
    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
