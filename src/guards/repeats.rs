//! A model makes the same call again and again, and gets the same result.
//! First we tell it so. If it still goes on, we stop the run.

use crate::{Event, Hook, Result, Stop, ToolCall};
use std::collections::HashMap;

const WARNING: &str = "you have made this very call twice, with the same result. \
    Use that result, try something else, or tell the user what the problem is";

/// A call is known by its name and arguments. One whose result keeps changing, such as
/// a look at a running command, is no repeat.
#[derive(Default)]
pub struct Repeats {
    /// Each call of this run, and its last result.
    results: HashMap<String, String>,
    /// The calls that gave their last result again, and whether we have said so.
    repeated: HashMap<String, bool>,
}

impl Hook for Repeats {
    fn refuse(&mut self, call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        // A new call may change things. After an edit, it makes sense to test again.
        if !self.results.contains_key(&key(call)) {
            self.repeated.clear();
        }

        let name = &call.function.name;
        match self.repeated.get(&key(call)) {
            None => Ok(None),
            // It has repeated, and we have not said so yet.
            Some(false) => Ok(Some(WARNING.to_string())),
            // We have said so, and it goes on.
            Some(true) => Err(Stop(format!("the model keeps repeating a call to {name}")).into()),
        }
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Observed(call, observation) => self.record(key(call), &observation.text),
            // A user may ask for the same thing again, so each run starts with nothing.
            Event::Finished(_) => *self = Repeats::default(),
            _ => {}
        }
        Ok(())
    }
}

impl Repeats {
    /// Notes one result. A new result is progress, so it ends every count.
    fn record(&mut self, call: String, result: &str) {
        let is_warning = result.ends_with(WARNING);
        if is_warning || self.results.get(&call).is_some_and(|last| last == result) {
            self.repeated.insert(call, is_warning);
        } else {
            self.results.insert(call, result.to_string());
            self.repeated.clear();
        }
    }
}

/// Parsing and printing the arguments gives two spellings of one call the same key.
fn key(call: &ToolCall) -> String {
    call.arguments().map_or(call.summary(), |args| format!("{}{args}", call.function.name))
}
