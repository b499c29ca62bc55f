//! Seam 4, hooks: code that the loop calls as it goes. Even the printing is a hook.

use crate::{Message, Observation, Outcome, Reply, Result, ToolCall};

/// Write only the methods that you need. An `Err` from any of them ends the run: on purpose if it
/// is a [`Stop`], and otherwise as a failure.
pub trait Hook: Send {
    /// Changes what is about to be sent, system message first. Memory stays as it is.
    fn edit(&mut self, _messages: &mut Vec<Message>) -> Result<()> {
        Ok(())
    }

    /// `Some(reason)` keeps this call from running. The model is told why, and carries on.
    fn refuse(&mut self, _call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        Ok(None)
    }

    /// Sees everything that happens, in order.
    fn watch(&mut self, _event: Event) -> Result<()> {
        Ok(())
    }
}

/// What happens in a run. `'a` says that an event only borrows: clone what you want to keep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    Plan(&'a [String]),
    /// Counted from 1 in each run.
    Step(usize),
    /// A piece of a streamed reply. It may turn out to be thinking, or the preface to a call.
    Text(&'a str),
    Replied(&'a Reply),
    /// The model asked for this call. It has not run yet, and may be refused.
    Call(&'a ToolCall),
    Observed(&'a ToolCall, &'a Observation),
    /// Messages that entered memory together. Store these, and your history is valid too.
    Committed(&'a [Message]),
    /// Something went wrong, and the run goes on.
    Warning(&'a str),
    /// The last event of every run, however it ended.
    Finished(&'a Outcome),
    /// The user said `clear`: forget whatever you kept about the conversation.
    Cleared,
}

/// Every hook sees the event, even after one has asked to stop: a later one may be storing it.
pub fn emit(hooks: &mut [Box<dyn Hook>], event: Event) -> Result<()> {
    let results: Vec<Result<()>> = hooks.iter_mut().map(|hook| hook.watch(event)).collect();
    results.into_iter().collect()
}

/// The one error that the loop tells apart: a hook or a model ends the run, for this reason.
#[derive(Debug)]
pub struct Stop(pub String);

impl std::error::Error for Stop {}
impl std::fmt::Display for Stop {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}
