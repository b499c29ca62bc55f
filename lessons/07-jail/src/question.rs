//! What later lessons add to a question: a diff to read (lesson 23), and the name of the subagent
//! that asks (lesson 22). You can skip this file until then.

use crate::{Answer, Approval, kind};
use miniagent::{Jail, Result, ToolCall};
use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};

/// A call that waits for a person's answer.
#[derive(Clone)]
#[non_exhaustive]
pub struct Question {
    pub call: ToolCall,
    /// Who asks. `None` is the agent that the person talks to.
    pub subagent: Option<Subagent>,
    /// What the call would change in the files, if that is known.
    pub diff: Option<String>,
    approval: Approval,
}

impl Question {
    /// True once the subagent that asks has been cancelled. Stop waiting, and answer no.
    pub fn is_withdrawn(&self) -> bool {
        match &self.subagent {
            Some(subagent) => (subagent.is_cancelled)(),
            None => false,
        }
    }

    /// True if, while this question waited, the person answered "always" to another of its kind.
    pub fn is_always_allowed(&self) -> bool {
        self.approval.always().contains(&kind(&self.call))
    }
}

/// A subagent, as a question names it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Subagent {
    pub task_id: String,
    /// A model wrote this, so show it as text.
    pub label: String,
    /// The paths in its calls start from this folder.
    pub folder: Jail,
    is_cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Subagent {
    pub fn new(
        task_id: &str,
        label: &str,
        folder: &Jail,
        is_cancelled: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Subagent {
        Subagent {
            task_id: task_id.to_string(),
            label: label.to_string(),
            folder: folder.clone(),
            is_cancelled: Arc::new(is_cancelled),
        }
    }
}

impl Approval {
    /// Like [`Approval::new`], but `ask` gets the whole question, and subagents may ask too. They
    /// ask from their own threads, so several questions can be open at once.
    pub fn asking(ask: impl Fn(&Question) -> Result<Answer> + Send + Sync + 'static) -> Approval {
        Approval { hears_subagents: true, ..Approval::with_ask(Arc::new(ask)) }
    }

    /// The same rule for a subagent. Its questions carry its name. Only an approval made by
    /// [`Approval::asking`] expects such questions, so with any other there is nobody to ask.
    pub fn for_subagent(&self, subagent: Subagent) -> Approval {
        if !self.hears_subagents {
            return self.unattended();
        }
        Approval { subagent: Some(subagent), ..self.clone() }
    }

    /// Uses `diff` to fill in [`Question::diff`] before each question.
    pub fn with_diff(
        self,
        diff: impl Fn(&Question) -> Option<String> + Send + Sync + 'static,
    ) -> Approval {
        Approval { diff: Some(Arc::new(diff)), ..self }
    }

    /// Lets every call to this tool through, here and in all clones. This is for a tool that puts
    /// each of its own actions to this same approval.
    pub fn exempt(&self, tool_name: &str) {
        self.exempt_tools().insert(tool_name.to_string());
    }

    /// Whether this call, if it writes, would be put to a person.
    pub fn would_ask(&self, call: &ToolCall) -> bool {
        !self.approve_all && !self.is_exempt(call) && !self.always().contains(&kind(call))
    }

    pub(crate) fn is_exempt(&self, call: &ToolCall) -> bool {
        self.exempt_tools().contains(&call.function.name)
    }

    pub(crate) fn question(&self, call: &ToolCall) -> Question {
        let mut question = Question {
            call: call.clone(),
            subagent: self.subagent.clone(),
            diff: None,
            approval: self.clone(),
        };
        if let Some(diff) = &self.diff {
            question.diff = diff(&question);
        }
        question
    }

    fn exempt_tools(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.exempt_tools.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
