//! A hook is code that the loop calls as it works. Even the printing is a hook.

use crate::{Message, Observation, Outcome, Reply, Result, ToolCall};

/// Each method does nothing by default, so write only the ones that you need.
/// An `Err` from any of them ends the run. Return a [`Stop`] to end it on purpose.
pub trait Hook: Send {
    /// Changes the messages that are about to be sent. The first one is the
    /// system message. This is a copy, so memory stays as it is.
    fn edit(&mut self, _messages: &mut Vec<Message>) -> Result<()> {
        Ok(())
    }

    /// `Some(reason)` keeps this call from running. The model reads the reason,
    /// and the run goes on. `None` allows the call.
    fn refuse(&mut self, _call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        Ok(None)
    }

    /// Sees everything that happens, in order.
    fn watch(&mut self, _event: Event) -> Result<()> {
        Ok(())
    }
}

/// What happens in a run. Read `&'a` as `&`: an event only borrows its data,
/// so clone whatever you want to keep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The planner wrote these steps.
    Plan(&'a [String]),
    /// A step begins. Steps count from 1 in each run.
    Step(usize),
    /// A piece of a streamed reply (lesson 8). It may be empty, or no part of the answer.
    Text(&'a str),
    /// The model's whole reply has arrived.
    Replied(&'a Reply),
    /// The model asked for this call. It has not run yet, and may be refused.
    Call(&'a ToolCall),
    /// This call gave this result.
    Observed(&'a ToolCall, &'a Observation),
    /// These messages entered memory together. Lesson 23 puts them in a database.
    Committed(&'a [Message]),
    /// Something went wrong, and the run goes on.
    Warning(&'a str),
    /// The last event of every run, however it ended.
    Finished(&'a Outcome),
    /// The user typed `clear`. Forget whatever you kept about the conversation.
    Cleared,
}

/// Shows an event to every hook, and returns the first error that any one gave.
pub fn emit(hooks: &mut [Box<dyn Hook>], event: Event) -> Result<()> {
    // We go on after an error, because a later hook may be storing the events.
    // `and` keeps the first error, if one comes.
    let mut overall = Ok(());
    for hook in hooks {
        overall = overall.and(hook.watch(event));
    }
    overall
}

/// The error that means "end this run on purpose". It holds the reason.
/// Return it like this: `Err(Stop("too many calls".to_string()).into())`.
#[derive(Debug)]
pub struct Stop(pub String);

// These lines make `Stop` an error. `Display` says how to print it.
impl std::error::Error for Stop {}
impl std::fmt::Display for Stop {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}
