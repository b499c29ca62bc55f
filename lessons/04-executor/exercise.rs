//! Lesson 4: an executor that stops writing after a failure. Check it with `cargo lesson check 4`.

use miniagent::{Executor, Observation, Registry, ToolCall, executor::run_call};

/// Once any call of a batch has failed, the later calls that write are skipped. Reads still run.
struct Careful;

impl Executor for Careful {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        for call in calls {
            // TODO: this runs every call, come what may. A call that you skip still needs an
            // observation: an error with the word "skipped" in it.
            observations.push(run_call(tools, call));
        }
        observations
    }
}

mod checks;
