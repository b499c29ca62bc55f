//! A question for a person, their answer, and what the model reads after a refusal.

use lesson_common::{StopFlag, lock};
use miniagent::{Jail, ToolCall};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// After a plain "no". Told only "no", a model tends to try the same thing another way.
pub const REFUSED: &str =
    "the user refused this call. Don't try it another way; ask what they want";

/// The user's own words follow this.
pub(crate) const REFUSED_BECAUSE: &str = "the user refused this call. Do what they say instead:";

/// When there was nobody to ask.
pub const NOBODY: &str =
    "this call needs approval, and nobody is there to ask. Say what you would do";

/// Whether a call's result says that the call was not approved.
pub fn is_refusal(result: &str) -> bool {
    let reason = result.trim_start_matches("Error: ");
    reason == REFUSED || reason == NOBODY || reason.starts_with(REFUSED_BECAUSE)
}

/// The result of asking about one call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    Yes,
    No,
    /// No, and the model gets these words.
    NoBecause(String),
    /// Yes, and to every later call of the same tool.
    Always,
    /// There was nobody to ask, or they left. It counts as no.
    Nobody,
}

/// A call that waits for a person's answer. Only `call` matters before lesson 22.
#[derive(Clone)]
#[non_exhaustive]
pub struct Question {
    pub call: ToolCall,
    /// Who asks. `None` is the agent that the person talks to.
    pub subagent: Option<Subagent>,
    /// What the call would change in the files, if that is known.
    pub diff: Option<String>,
    /// The person has said yes to this call before, but a file changed while the question waited.
    pub is_asked_again: bool,
    pub(crate) always: Arc<Mutex<BTreeSet<String>>>,
}

impl Question {
    /// True once the subagent that asks has been cancelled. Stop waiting, and answer no.
    pub fn is_withdrawn(&self) -> bool {
        self.subagent.as_ref().is_some_and(|subagent| subagent.stop.is_stopped())
    }

    /// True if the person has answered "always" for the same tool, perhaps while this waited.
    pub fn is_always_allowed(&self) -> bool {
        lock(&self.always).contains(&self.call.function.name)
    }
}

/// A subagent, as a question names it.
#[derive(Clone)]
pub struct Subagent {
    pub task_id: String,
    /// A model wrote this, so show it as text.
    pub label: String,
    /// The paths in its calls start from this folder.
    pub folder: Jail,
    pub stop: StopFlag,
}
