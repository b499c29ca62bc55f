//! Lesson 4's solution.

use miniagent::executor::{OUTPUT_CAP, clip};
use miniagent::{Executor, Observation, Registry, Result, ToolCall, Value, tool::check_names};

pub struct MyExecutor;

impl Executor for MyExecutor {
    /// One observation for each call, in order. No text is much longer than `OUTPUT_CAP`.
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        for call in calls {
            let mut observation = Observation::new(dispatch(tools, call));
            observation.text = clip(&observation.text, OUTPUT_CAP);
            observations.push(observation);
        }
        observations
    }
}

/// Finds the tool, parses and checks the arguments, and calls it. The model reads each error.
fn dispatch(tools: &Registry, call: &ToolCall) -> Result<String> {
    let name = &call.function.name;
    let Some(tool) = tools.by_name.get(name) else {
        let names = tools.offered();
        return Err(format!("no tool is named {name}. Use one of {names:?}").into());
    };

    let arguments: Value = match serde_json::from_str(&call.function.arguments) {
        Ok(arguments) => arguments,
        Err(error) => return Err(format!("send the arguments as JSON ({error})").into()),
    };

    check_names(&arguments, &tool.spec())?;
    tool.call(&arguments)
}

#[cfg(test)]
mod checks;
