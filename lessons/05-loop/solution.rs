//! Lesson 5's solution.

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
        match event {
            // A call that was refused never started, so it has no result to count.
            Event::Observed(call, observation) if observation.started.is_some() => {
                if call.summary() != self.last_call || observation.text != self.last_result {
                    *self = RepeatGuard::default();
                    self.last_call = call.summary();
                    self.last_result = observation.text.clone();
                }
                self.times += 1;
            }
            // A user may ask for the same thing again, so each run starts with no count.
            Event::Finished(_) => *self = RepeatGuard::default(),
            _ => {}
        }
        Ok(())
    }

    fn refuse(&mut self, call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        if call.summary() != self.last_call || self.times < 2 {
            return Ok(None);
        }
        if self.warned {
            return Err(Stop("the model keeps repeating one call".to_string()).into());
        }
        self.warned = true;
        Ok(Some(WARNING.to_string()))
    }
}

#[cfg(test)]
mod checks;
