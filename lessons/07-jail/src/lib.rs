//! Approval: a hook that asks before any call that writes. The jail limits where a model can act,
//! and this limits what it does there.

mod terminal;

use miniagent::{Event, Hook, Result, ToolCall};
use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

// The model reads these. Told only "no", it tends to try the same thing by another route.
const REFUSED: &str = "the user refused this call. Don't try it another way; ask what they want";
const NOBODY: &str = "this call needs approval, and nobody is there to ask. Say what you would do";

/// What came of asking about one call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    Yes,
    No,
    /// Yes, and to every later call of the same [`kind`].
    Always,
    /// There was nobody to ask, or they left. It counts as no.
    Nobody,
}

/// Anything that can be asked: a terminal, a web page, a test.
type Ask = dyn Fn(&ToolCall) -> Result<Answer> + Send + Sync;

/// Lets reading calls through and asks about the rest. Clones share the "always" answers, which
/// last until the conversation is cleared and are never saved.
#[derive(Clone)]
pub struct Approval {
    ask: Arc<Ask>,
    always: Arc<Mutex<HashSet<String>>>,
    approve_all: bool,
}

impl Approval {
    /// `ask` may take as long as it likes. Its `Err` ends the run, with none of the reply's calls
    /// made.
    pub fn new(ask: impl Fn(&ToolCall) -> Result<Answer> + Send + Sync + 'static) -> Approval {
        Approval { ask: Arc::new(ask), always: Arc::default(), approve_all: false }
    }

    /// Asks the person at the terminal. If input is a pipe or a file, there is nobody to ask.
    pub fn terminal() -> Approval {
        Approval::new(terminal::ask)
    }

    /// Approves everything without asking, as `--yes` does.
    pub fn yes() -> Approval {
        Approval { approve_all: true, ..Approval::nobody() }
    }

    /// Refuses every call that writes.
    pub fn nobody() -> Approval {
        Approval::new(|_| Ok(Answer::Nobody))
    }

    /// The same rule for work in the background: "always" answers and [`Approval::yes`] still
    /// hold, and whatever would need asking is refused.
    pub fn unattended(&self) -> Approval {
        Approval { ask: Approval::nobody().ask, ..self.clone() }
    }

    /// Hold this only for a moment, never while asking: a clone on another thread would wait too.
    fn always(&self) -> MutexGuard<'_, HashSet<String>> {
        self.always.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hook for Approval {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if only_reads || self.approve_all || self.always().contains(&kind(call)) {
            return Ok(None);
        }
        match (self.ask)(call)? {
            Answer::Yes => Ok(None),
            Answer::No => Ok(Some(REFUSED.to_string())),
            Answer::Nobody => Ok(Some(NOBODY.to_string())),
            Answer::Always => {
                self.always().insert(kind(call));
                Ok(None)
            }
        }
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Cleared = event {
            self.always().clear();
        }
        Ok(())
    }
}

/// What "always" covers: the tool, and its `action` if it has one, as in `file_io write`.
/// Someone who tires of approving writes has not agreed to deletes.
pub fn kind(call: &ToolCall) -> String {
    let name = &call.function.name;
    match call.arguments().unwrap_or_default()["action"].as_str() {
        Some(action) => format!("{name} {action}"),
        None => name.clone(),
    }
}
