//! The idea: a hook that lets reading calls through, and asks about the rest.

use crate::question::{Answer, NOBODY, Question, REFUSED, REFUSED_BECAUSE, Subagent};
use crate::recheck::{Permits, Recheck};
use crate::terminal::ask_at_terminal;
use lesson_common::lock;
use miniagent::{Agent, Event, Hook, Result, ToolCall, executor::Sequential};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// Anything that can be asked: a terminal, a web page, a test.
type Ask = dyn Fn(&Question) -> Result<Answer> + Send + Sync;

/// Clones share the "always" answers, which last until the chat is cleared and are never saved.
#[derive(Clone)]
pub struct Approval {
    ask: Arc<Ask>,
    /// The names of the tools that were answered with "always".
    always: Arc<Mutex<BTreeSet<String>>>,
    approve_all: bool,

    // The other fields are for lessons 22 and 23.
    exempt: Arc<Mutex<BTreeSet<String>>>,
    subagent: Option<Subagent>,
    permits: Permits,
}

impl Hook for Approval {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if only_reads || !self.needs_approval(call) {
            return Ok(None);
        }

        let mut question = self.question(call);
        if question.is_always_allowed() {
            self.permits.grant(question, true);
            return Ok(None);
        }
        loop {
            // Nobody is asked about a call that its tool would refuse.
            question.diff = match self.permits.preview(&question) {
                Ok(diff) => diff,
                Err(error) => return Ok(Some(error.to_string())),
            };

            let answer = (self.ask)(&question)?;
            match &answer {
                Answer::No => return Ok(Some(REFUSED.to_string())),
                Answer::NoBecause(words) => return Ok(Some(format!("{REFUSED_BECAUSE} {words}"))),
                Answer::Nobody => return Ok(Some(NOBODY.to_string())),
                Answer::Yes | Answer::Always => {}
            }

            // A person can edit a file while the question waits. Then their yes is out of date.
            if self.permits.is_current(&question) {
                if answer == Answer::Always {
                    lock(&self.always).insert(call.function.name.clone());
                }
                let needs_always = question.is_always_allowed();
                self.permits.grant(question, needs_always);
                return Ok(None);
            }
            question.is_asked_again = true;
        }
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Step(_) => self.permits.clear(),
            Event::Cleared => lock(&self.always).clear(),
            _ => {}
        }
        Ok(())
    }
}

impl Approval {
    /// `ask` may take as long as it likes. Its `Err` ends the run, with none of the reply's calls
    /// made. Subagents ask from their own threads, so several questions can be open at once.
    pub fn new(ask: impl Fn(&Question) -> Result<Answer> + Send + Sync + 'static) -> Approval {
        Approval {
            ask: Arc::new(ask),
            always: Arc::default(),
            approve_all: false,
            exempt: Arc::default(),
            subagent: None,
            permits: Permits::default(),
        }
    }

    /// Asks the person at the terminal. If input is a pipe or a file, there is nobody to ask.
    pub fn terminal() -> Approval {
        Approval::new(|question| match question.subagent {
            // It could take a line that was meant as a task. Lesson 23 shares the keyboard safely.
            Some(_) => Ok(Answer::Nobody),
            None => ask_at_terminal(question),
        })
    }

    /// Approves everything without asking, as `--yes` does.
    pub fn yes() -> Approval {
        Approval { approve_all: true, ..Approval::nobody() }
    }

    /// Refuses every call that writes.
    pub fn nobody() -> Approval {
        Approval::new(|_| Ok(Answer::Nobody))
    }

    fn needs_approval(&self, call: &ToolCall) -> bool {
        !self.approve_all && !lock(&self.exempt).contains(&call.function.name)
    }

    fn question(&self, call: &ToolCall) -> Question {
        Question {
            call: call.clone(),
            subagent: self.subagent.clone(),
            diff: None,
            is_asked_again: false,
            always: self.always.clone(),
        }
    }
}

/// What lessons 22 to 25 use. You can skip the rest of this file until then.
impl Approval {
    /// Whether this call, if it writes, would be put to a person.
    pub fn would_ask(&self, call: &ToolCall) -> bool {
        self.needs_approval(call) && !self.question(call).is_always_allowed()
    }

    /// The tools that were answered with "always", in alphabetical order.
    pub fn always_allowed(&self) -> Vec<String> {
        lock(&self.always).iter().cloned().collect()
    }

    /// Takes back the "always" for one tool. Returns false if there was no such answer.
    pub fn withdraw(&self, tool_name: &str) -> bool {
        lock(&self.always).remove(tool_name)
    }

    /// Lets every call to this tool through, here and in all clones.
    pub fn exempt(&self, tool_name: &str) {
        lock(&self.exempt).insert(tool_name.to_string());
    }

    /// The same rule for a subagent. Its questions carry its name.
    pub fn for_subagent(&self, subagent: Subagent) -> Approval {
        let permits = Permits::new(self.permits.diff.clone()); // its calls may have the same ids
        Approval { subagent: Some(subagent), permits, ..self.clone() }
    }

    /// `diff` fills in [`Question::diff`]. Its `Err` is why the tool would refuse the call.
    pub fn with_diff(
        self,
        diff: impl Fn(&Question) -> Result<Option<String>> + Send + Sync + 'static,
    ) -> Approval {
        Approval { permits: Permits::new(Some(Arc::new(diff))), ..self }
    }

    /// Makes `agent` check each yes again just before the call runs. Choose its executor first.
    pub fn recheck_in(&self, agent: &mut Agent) {
        let inner = std::mem::replace(&mut agent.executor, Box::new(Sequential));
        agent.executor = Box::new(Recheck { inner, permits: self.permits.clone() });
    }
}
