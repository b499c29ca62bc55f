//! Lesson 4: write dispatch, from a call to a function. Check it with `cargo lesson check 4`.
//! The core's `run_call`, `tools.find` and `call.arguments` would do the work, so don't use them.
#![allow(unused)] // only until you fill the gaps

use miniagent::executor::{OUTPUT_CAP, clip};
use miniagent::{Executor, Observation, Registry, Result, ToolCall, Value, tool::check_names};

pub struct MyExecutor;

impl Executor for MyExecutor {
    /// One observation for each call, in order. No text is much longer than `OUTPUT_CAP`.
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        // TODO: dispatch each call, and make an observation of the result, whether `Ok` or `Err`.
        Vec::new()
    }
}

/// Finds the tool, parses and checks the arguments, and calls it. The model reads each error.
fn dispatch(tools: &Registry, call: &ToolCall) -> Result<String> {
    // TODO: the two strings are `call.function.name` and `call.function.arguments`.
    // The tools are in `tools.by_name`, and `tools.offered()` lists their names.
    // `check_names` refuses an argument that a tool's spec does not name.
    Err("dispatch is not written yet".into())
}

#[cfg(test)]
mod checks;
