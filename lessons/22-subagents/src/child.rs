//! What is known about one subagent.

use miniagent::{Event, Outcome, Usage};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    #[default]
    Initializing,
    Running,
    Done,
    Error,
    Cancelled,
}

/// Lesson 23 stores this as JSON. `serde(default)` lets old rows open after a field is added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Child {
    /// Such as `sub-1`: short, since a model has to copy it.
    pub task_id: String,
    pub label: String,
    pub task: String,
    pub phase: Phase,
    pub steps: usize,
    pub usage: Usage,
    pub stop_reason: Option<String>,
    pub final_content: Option<String>,
    pub error: Option<String>,
    /// Whether the parent has been told how it ended.
    #[serde(skip)]
    pub delivered: bool,
}

/// News of a child, for whoever shows or stores it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    Spawned,
    Running,
    /// What the child's own loop told its hooks.
    Event(Event<'a>),
    /// The parent cannot see the ending yet, so this is the moment to store it.
    Ended,
    /// Now it can, so this is the moment to resume it.
    Ready,
}

impl Child {
    pub fn has_ended(&self) -> bool {
        !matches!(self.phase, Phase::Initializing | Phase::Running)
    }

    /// One line for the model, with no result in it.
    pub(crate) fn status(&self) -> String {
        let state = match self.phase {
            Phase::Initializing | Phase::Running => "is still running",
            Phase::Done => "is done",
            Phase::Error => "failed",
            Phase::Cancelled => "was cancelled",
        };
        format!("{} ({}) {state}", self.task_id, self.label)
    }

    /// The status, and the answer or the error if there is one.
    pub(crate) fn report(&self) -> String {
        match self.final_content.as_ref().or(self.error.as_ref()) {
            Some(text) => format!("{}: {text}", self.status()),
            None => self.status(),
        }
    }
}

/// The one-word name of an ending.
pub fn stop_reason(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Answered(_) => "completed",
        Outcome::StepLimit(_) => "max_iterations",
        Outcome::Stopped(_) => "stopped",
        _ => "error",
    }
}
