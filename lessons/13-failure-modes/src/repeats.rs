//! A hook against making the same call again and again.

use miniagent::{Event, Hook, Result, ToolCall};
use std::collections::{HashMap, HashSet};

/// One retry is reasonable, since a network can hiccup. A second is a habit.
const ALLOWED: usize = 2;

const ADVICE: &str = "you made this same call twice and got the same result. Try something \
    different, or tell the user what is in the way";

/// Refuses a call that has twice given the same result, unless something was written since.
#[derive(Default)]
pub struct NoRepeats {
    /// For each call: its latest result, and how many times running it gave that.
    seen: HashMap<String, (String, usize)>,
    /// The ids of the calls that we let through, so that a refusal is not taken for a result.
    running: HashSet<String>,
    /// The ids of those among them that may change something.
    writing: HashSet<String>,
}

impl Hook for NoRepeats {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        // A write earlier in this same reply has not run yet, and may change the result.
        let stuck = self.seen.get(&key(call)).is_some_and(|(_, times)| *times >= ALLOWED);
        if stuck && self.writing.is_empty() {
            return Ok(Some(ADVICE.to_string()));
        }
        self.running.insert(call.id.clone());
        if !only_reads {
            self.writing.insert(call.id.clone());
        }
        Ok(None)
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Observed(call, observation) if self.running.remove(&call.id) => {
                let key = key(call);
                let times = match self.seen.get(&key) {
                    Some((text, times)) if *text == observation.text => times + 1,
                    _ => 1,
                };
                // After an edit, running the tests again is progress.
                if self.writing.remove(&call.id) && observation.ok {
                    self.seen.clear();
                }
                self.seen.insert(key, (observation.text.clone(), times));
            }
            // The user may change anything between tasks.
            Event::Finished(_) => *self = NoRepeats::default(),
            _ => {}
        }
        Ok(())
    }
}

/// Parsed and written out again, so that spacing and the order of the arguments don't count.
fn key(call: &ToolCall) -> String {
    match call.arguments() {
        Ok(arguments) => format!("{}({arguments})", call.function.name),
        Err(_) => call.summary(),
    }
}
