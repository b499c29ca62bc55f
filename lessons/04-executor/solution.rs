//! Lesson 4's solution.

use miniagent::{Executor, Observation, Registry, ToolCall, executor::run_call};

/// Once any call of a batch has failed, the later calls that write are skipped. Reads still run.
struct Careful;

impl Executor for Careful {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        let mut failed = false;
        for call in calls {
            let observation = if failed && !tools.only_reads(call) {
                Observation::new(Err("skipped, because an earlier call failed".into()))
            } else {
                run_call(tools, call)
            };
            failed = failed || !observation.ok;
            observations.push(observation);
        }
        observations
    }
}

mod checks;
