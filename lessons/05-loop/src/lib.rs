//! A hook that notices when the model goes round in circles: first a nudge, and then a stop.

use miniagent::{Event, Hook, Observation, Result, Stop, ToolCall};
use std::collections::{HashMap, HashSet};

/// One retry is reasonable. Two results alike suggest that a third would be no different.
const ALLOWED: usize = 2;
const NUDGE: &str = "you have made this very call twice, with the same result. \
    Use that result, try something else, or tell the user what is in the way";

/// Refuses a call that has twice given the same result, and stops the run if the model insists.
/// Add it before any hook that asks a person, so that nobody is asked about a pointless call.
#[derive(Default)]
pub struct RepeatGuard {
    /// This run's calls, by name and arguments.
    seen: HashMap<String, Seen>,
    /// The ids of this run's calls that write.
    writes: HashSet<String>,
    /// Whether the reply in hand has a new write, after which any result may differ.
    change_coming: bool,
}

/// The last result of one call, and how many times in a row it has come back.
#[derive(Default)]
struct Seen {
    result: String,
    times: usize,
    nudged: bool,
}

impl Hook for RepeatGuard {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if !only_reads {
            self.writes.insert(call.id.clone());
            self.change_coming |= !self.seen.contains_key(&key(call));
        }
        match self.seen.get(&key(call)) {
            _ if self.change_coming => Ok(None),
            Some(seen) if seen.nudged => {
                let name = &call.function.name;
                Err(Stop(format!("the model keeps repeating a call to {name}")).into())
            }
            Some(seen) if seen.times >= ALLOWED => Ok(Some(NUDGE.to_string())),
            _ => Ok(None),
        }
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Replied(_) => self.change_coming = false,
            Event::Observed(call, observation) => self.record(call, observation),
            // A user who asks the same thing again is not a model that is stuck.
            Event::Finished(_) => *self = RepeatGuard::default(),
            _ => {}
        }
        Ok(())
    }
}

impl RepeatGuard {
    fn record(&mut self, call: &ToolCall, observation: &Observation) {
        let key = key(call);
        let is_new = self.seen.get(&key).is_none_or(|seen| seen.result != observation.text);
        // A new write is progress: it makes sense to read a file again after changing it.
        if is_new && observation.ok && self.writes.contains(&call.id) {
            self.seen.clear();
        }
        let seen = self.seen.entry(key).or_default();
        if !observation.ok && observation.text.ends_with(NUDGE) {
            seen.nudged = true;
        } else if seen.result == observation.text {
            seen.times += 1;
        } else {
            *seen = Seen { result: observation.text.clone(), times: 1, nudged: false };
        }
    }
}

/// Parsing and printing the arguments sorts their names and drops the spaces, so two spellings of
/// one call get one key. Broken JSON is taken as it is.
fn key(call: &ToolCall) -> String {
    match call.arguments() {
        Ok(arguments) => format!("{}({arguments})", call.function.name),
        Err(_) => call.summary(),
    }
}
