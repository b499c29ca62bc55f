//! A model may ask for a sum or a file, and save "the result" in the same reply.
//! But it wrote both calls before either ran, so the text to save is a guess.

use crate::executor::run_call;
use crate::{Executor, Observation, Registry, ToolCall};

/// Runs calls in order, and sends back a write that could not have known its result.
pub struct ResultsFirst;

impl Executor for ResultsFirst {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();

        // What the model has asked for in this reply, and has not seen yet.
        let mut news: Vec<String> = Vec::new();

        for call in calls {
            let name = call.function.name.as_str();
            let writes = name == "write_file" || name == "append_file";
            if writes && !news.is_empty() {
                let news = news.join(" ");
                let reason = format!("not written yet. {news} Now use {name} to save the result");
                observations.push(Observation::error(&reason));
                continue;
            }

            let observation = run_call(tools, call);
            match (name, observation.ok) {
                ("calculator", true) => {
                    news.push(format!("The calculator has now given {}.", observation.text));
                }
                ("read_file", true) => news.push("You can now see the file's text.".to_string()),
                ("calculator" | "read_file", false) => {
                    news.push(format!("First make {name} work."))
                }
                _ => {}
            }
            observations.push(observation);
        }
        observations
    }
}
