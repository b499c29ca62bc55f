//! A model may ask for a sum and save "the result" in one reply. But it wrote both
//! calls before either ran, so the text to save is a guess, or the sum itself.

use crate::executor::run_call;
use crate::{Executor, Observation, Registry, ToolCall};

/// Runs calls in order, and sends back a write that could not have known its result.
pub struct SumsFirst;

impl Executor for SumsFirst {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        let mut results: Vec<String> = Vec::new();

        for call in calls {
            let name = call.function.name.as_str();
            let writes = name == "write_file" || name == "append_file";
            if writes && !results.is_empty() {
                let given = format!("The calculator has now given {}", results.join(" and "));
                let reason =
                    format!("not written yet. {given}. Call {name} again with that result");
                observations.push(Observation::error(&reason));
                continue;
            }

            let observation = run_call(tools, call);
            if name == "calculator" && observation.ok {
                results.push(observation.text.clone());
            }
            observations.push(observation);
        }
        observations
    }
}
