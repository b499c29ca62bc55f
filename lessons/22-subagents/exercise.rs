//! Lesson 22: wrap an agent as a tool.
//! Check it with `cargo lesson check 22`, and watch it with `cargo lesson run 22`.
#![allow(unused_imports, unused_variables, dead_code)]

use miniagent::{Agent, Model, Outcome, Registry, Result, Tool, Value, json, tool::text_arg};
use std::sync::Arc;

/// The tool `delegate`. It gives its `task` to a child agent, and waits for the answer.
pub struct Delegate {
    /// The child's model and tools.
    pub model: Arc<dyn Model>,
    pub tools: Registry,
}

impl Tool for Delegate {
    fn spec(&self) -> Value {
        // TODO: add a description, and one required text parameter, `task`.
        json!({"name": "delegate"})
    }

    /// Every call gets a new child, which knows nothing of earlier calls. The result is the
    /// child's answer and nothing more. Any other ending is an `Err` that says what happened.
    fn call(&self, args: &Value) -> Result<String> {
        // TODO: build the child, run it, and turn its `Outcome` into a result.
        Err("`call` in exercise.rs is not written yet".into())
    }
}

#[cfg(test)]
mod checks;
