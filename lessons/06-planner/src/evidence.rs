//! A model may say "done" when it has done nothing. So we watch its tool calls.

use miniagent::{Agent, Event, Hook, Observation, Outcome, Result, ToolCall};
use std::sync::mpsc::{Sender, channel};

/// Tool calls that have run, each with its result.
pub type Evidence = Vec<(ToolCall, Observation)>;

/// Runs one step, and also returns the calls that it made.
pub fn run_and_watch(agent: &mut Agent, prompt: &str) -> (Outcome, Evidence) {
    // The agent owns its hooks, so the hook sends us what it sees.
    let (sender, receiver) = channel();
    agent.hooks.push(Box::new(Watcher(sender)));
    let outcome = agent.run(prompt);
    agent.hooks.pop();

    (outcome, receiver.try_iter().collect())
}

struct Watcher(Sender<(ToolCall, Observation)>);

impl Hook for Watcher {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Observed(call, observation) = event {
            self.0.send((call.clone(), observation.clone()))?;
        }
        Ok(())
    }
}

/// A file that both the goal and the step name, and that no call has used with success.
/// The goal must name it too, because a planner often guesses names.
pub fn unused_file(goal: &str, step: &str, evidence: &Evidence) -> Option<String> {
    let file_name = regex::Regex::new(r"(?i)[a-z0-9_-]*\.(txt|csv|tsv|md|json|html|log)");
    let file_name = file_name.expect("the pattern is valid");

    for found in file_name.find_iter(step) {
        let name = found.as_str();
        if goal.contains(name) && !was_used(name, evidence) {
            return Some(name.to_string());
        }
    }
    None
}

fn was_used(name: &str, evidence: &Evidence) -> bool {
    for (call, observation) in evidence {
        if observation.ok && call.function.arguments.contains(name) {
            return true;
        }
    }
    false
}
