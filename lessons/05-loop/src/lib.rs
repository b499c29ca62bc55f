//! A hook that notices when the model repeats a call. First it warns, and then it stops the run.

use miniagent::{Event, Hook, Observation, Result, Stop, ToolCall};
use std::collections::{HashMap, HashSet};

/// One retry is reasonable. After two equal results, a third would probably be the same.
const ALLOWED: usize = 2;
const WARNING: &str = "you have made this very call twice, with the same result. \
    Use that result, try something else, or tell the user what the problem is";

/// Refuses a call that has twice given the same result, and stops the run if the model insists.
/// Add it before any hook that asks a person, so that nobody is asked about a useless call.
#[derive(Default)]
pub struct RepeatGuard {
    /// This run's calls, each under its [`key`].
    seen: HashMap<String, Seen>,
    /// The ids of this run's calls that write.
    writes: HashSet<String>,
    /// Whether the current reply has a new write. After that write, any result may differ.
    change_coming: bool,
}

/// What we know about one call.
#[derive(Default)]
struct Seen {
    last_result: String,
    /// How many times in a row the call has given that result.
    times: usize,
    warned: bool,
}

impl Hook for RepeatGuard {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if !only_reads {
            self.note_write(call);
        }
        if self.change_coming {
            return Ok(None);
        }

        let Some(seen) = self.seen.get(&key(call)) else {
            return Ok(None);
        };

        if seen.warned {
            let name = &call.function.name;
            return Err(Stop(format!("the model keeps repeating a call to {name}")).into());
        }
        if seen.times >= ALLOWED {
            return Ok(Some(WARNING.to_string()));
        }
        Ok(None)
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Replied(_) => self.change_coming = false,
            Event::Observed(call, observation) => self.record(call, observation),
            // A user may ask for the same thing again, so each run starts with no counts.
            Event::Finished(_) => *self = RepeatGuard::default(),
            _ => {}
        }
        Ok(())
    }
}

impl RepeatGuard {
    fn note_write(&mut self, call: &ToolCall) {
        self.writes.insert(call.id.clone());
        if !self.seen.contains_key(&key(call)) {
            self.change_coming = true;
        }
    }

    /// Counts one result.
    fn record(&mut self, call: &ToolCall, observation: &Observation) {
        // `seen` is what we knew about this call, or an empty record if the call is new.
        let key = key(call);
        let mut seen = self.seen.remove(&key).unwrap_or_default();
        let is_our_warning = !observation.ok && observation.text.ends_with(WARNING);
        let is_repeat = seen.times > 0 && seen.last_result == observation.text;

        if is_our_warning {
            seen.warned = true;
        } else if is_repeat {
            seen.times += 1;
        } else {
            seen = Seen { last_result: observation.text.clone(), times: 1, warned: false };

            // A new write is progress: it makes sense to read a file again after changing it.
            if observation.ok && self.writes.contains(&call.id) {
                self.seen.clear();
            }
        }
        self.seen.insert(key, seen);
    }
}

/// The call's name and arguments. Parsing and printing the arguments sorts their names and drops
/// the spaces, so two spellings of one call get one key. Broken JSON is taken as it is.
fn key(call: &ToolCall) -> String {
    match call.arguments() {
        Ok(arguments) => format!("{}({arguments})", call.function.name),
        Err(_) => call.summary(),
    }
}
