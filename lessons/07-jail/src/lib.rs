//! Approval: a hook that asks before any call that writes. The jail limits where a model can act,
//! and this limits what it does there.

mod question;
mod terminal;

pub use question::{Question, Subagent};
pub use terminal::{ask_at_terminal, someone_is_at_terminal, visible};

use miniagent::{Event, Hook, Result, ToolCall};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What the model reads after a "no". Told only "no", it tends to try the same thing another way.
pub const REFUSED: &str =
    "the user refused this call. Don't try it another way; ask what they want";

/// What the model reads when there was nobody to ask.
pub const NOBODY: &str =
    "this call needs approval, and nobody is there to ask. Say what you would do";

/// The result of asking about one call.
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
type Ask = dyn Fn(&Question) -> Result<Answer> + Send + Sync;

/// Works out what a call would change in the files.
type Diff = dyn Fn(&Question) -> Option<String> + Send + Sync;

/// Lets reading calls through and asks about the rest. Clones share the "always" answers, which
/// last until the conversation is cleared and are never saved.
#[derive(Clone)]
pub struct Approval {
    ask: Arc<Ask>,
    always: Arc<Mutex<BTreeSet<String>>>,
    approve_all: bool,

    // The other fields are for later lessons. See question.rs.
    diff: Option<Arc<Diff>>,
    exempt_tools: Arc<Mutex<BTreeSet<String>>>,
    hears_subagents: bool,
    subagent: Option<Subagent>,
}

impl Approval {
    /// `ask` may take as long as it likes. Its `Err` ends the run, with none of the reply's calls
    /// made.
    pub fn new(ask: impl Fn(&ToolCall) -> Result<Answer> + Send + Sync + 'static) -> Approval {
        Approval::with_ask(Arc::new(move |question: &Question| ask(&question.call)))
    }

    /// Asks the person at the terminal. If input is a pipe or a file, there is nobody to ask.
    pub fn terminal() -> Approval {
        Approval::with_ask(Arc::new(ask_at_terminal))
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

    /// Each [`kind`] of call that was answered with "always", in alphabetical order.
    pub fn always_allowed(&self) -> Vec<String> {
        self.always().iter().cloned().collect()
    }

    /// Takes back one "always", so that this [`kind`] is asked about again. Returns false if there
    /// was no such answer.
    pub fn withdraw(&self, kind: &str) -> bool {
        self.always().remove(kind)
    }

    fn with_ask(ask: Arc<Ask>) -> Approval {
        Approval {
            ask,
            always: Arc::default(),
            approve_all: false,
            diff: None,
            exempt_tools: Arc::default(),
            hears_subagents: false,
            subagent: None,
        }
    }

    /// Hold this only for a moment, never while asking: a clone on another thread would wait too.
    fn always(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.always.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hook for Approval {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if self.is_exempt(call) {
            return Ok(None);
        }
        if only_reads || self.approve_all || self.always().contains(&kind(call)) {
            return Ok(None);
        }
        match (self.ask)(&self.question(call))? {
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
/// Someone who is tired of approving writes has not agreed to deletes.
pub fn kind(call: &ToolCall) -> String {
    let name = &call.function.name;
    match call.arguments().unwrap_or_default()["action"].as_str() {
        Some(action) => format!("{name} {action}"),
        None => name.clone(),
    }
}
