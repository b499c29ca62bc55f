//! Lesson 22's solution.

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
        json!({"name": "delegate",
            "description": "Have a subagent read files and answer. It cannot see this chat.",
            "parameters": {"type": "object", "required": ["task"], "properties": {
                "task": {"type": "string", "description": "Everything that it needs to know"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let task = text_arg(args, "task")?;

        let mut child = Agent::new(self.model.clone());
        child.tools = self.tools.clone();

        // The child is dropped after this, and with it all that it has read.
        match child.run(&task) {
            Outcome::Answered(answer) => Ok(answer),
            other => Err(format!("the subagent gave no answer: {other:?}. Tell the user").into()),
        }
    }
}

#[cfg(test)]
mod checks;
