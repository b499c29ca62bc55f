//! Lesson 5: write a hook that notices a stuck model. Check it with `cargo lesson check 5`.
#![allow(unused)] // only until you fill the gaps

use miniagent::{Event, Hook, Result, Stop, ToolCall};

const WARNING: &str = "this call gave the same result twice. Use that result, or try another way";

/// When one call has given the same result twice in a row, this hook refuses the third try
/// with `WARNING`. If the model tries a fourth time, the hook stops the run.
#[derive(Default)]
pub struct RepeatGuard {
    /// The last call that ran, as `call.summary()` writes it.
    last_call: String,
    last_result: String,
    /// How many times in a row that call has given that result.
    times: usize,
    /// Whether we have refused that call once.
    warned: bool,
}

impl Hook for RepeatGuard {
    fn watch(&mut self, event: Event) -> Result<()> {
        // TODO: at `Event::Observed`, count the result, or start again if anything differs.
        // A refused call is observed too. Don't count that: its `observation.started` is `None`.
        // At `Event::Finished`, forget everything.
        Ok(())
    }

    fn refuse(&mut self, call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        // TODO: this allows every call. `Ok(Some(reason))` refuses one, and a `Stop` ends the run.
        Ok(None)
    }
}

#[cfg(test)]
mod checks;
