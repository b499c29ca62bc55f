//! What is known about one subagent.

use miniagent::{Event, Outcome, Result, Usage};
use serde::{Deserialize, Serialize};
use std::time::Instant;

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
    /// The tool of each call that the user refused, such as `write_file`.
    pub refused: Vec<String>,
    /// The tool of each call that was refused because nobody was there to ask.
    pub unasked: Vec<String>,
    /// `None` if it has a folder of its own. See [`Child::folder`].
    pub(crate) given_folder: Option<String>,
    /// Whether the parent has been told how it ended.
    #[serde(skip)]
    pub delivered: bool,
    #[serde(skip)]
    pub(crate) started: Option<Instant>,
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

pub(crate) type Watch = dyn Fn(&Child, Progress) -> Result<()> + Send + Sync;

impl Child {
    pub(crate) fn new(task_id: String, task: &str, label: &str) -> Child {
        let (label, task) = (label.to_string(), task.to_string());
        Child { task_id, label, task, started: Some(Instant::now()), ..Child::default() }
    }

    /// Where it works, as a path from the parent's workspace. `.` is that workspace itself.
    pub fn folder(&self) -> String {
        match &self.given_folder {
            Some(folder) => folder.clone(),
            None => own_folder(&self.task_id),
        }
    }

    pub fn has_ended(&self) -> bool {
        !matches!(self.phase, Phase::Initializing | Phase::Running)
    }

    /// One line, with no result in it.
    pub fn status(&self) -> String {
        let state = match self.phase {
            Phase::Initializing | Phase::Running => "is still running",
            Phase::Done => "is done",
            Phase::Error => "failed",
            Phase::Cancelled => "was cancelled",
        };
        format!("{} ({}) {state}", self.task_id, self.label)
    }

    /// The status, what was refused, and the answer or the error. A long report is cut at its end,
    /// so the refusals come before the answer.
    pub(crate) fn report(&self) -> String {
        let mut report = self.status();
        if !self.refused.is_empty() {
            report += &format!(" [Not run, as the user refused: {}]", self.refused.join(", "));
        }
        if !self.unasked.is_empty() {
            let calls = self.unasked.join(", ");
            report += &format!(" [Not run, as nobody was there to approve: {calls}]");
        }
        if let Some(text) = self.final_content.as_ref().or(self.error.as_ref()) {
            report += &format!(": {text}");
        }
        report
    }

    pub(crate) fn end(&mut self, outcome: Outcome, was_cancelled: bool) {
        self.stop_reason = Some(stop_reason(&outcome).to_string());
        self.phase = Phase::Error;
        match outcome {
            Outcome::Answered(answer) => {
                self.phase = Phase::Done;
                self.final_content = Some(answer);
            }
            _ if was_cancelled => self.phase = Phase::Cancelled,
            Outcome::StepLimit(steps) => {
                self.error = Some(format!("no answer after {steps} steps"));
            }
            Outcome::Stopped(why) | Outcome::Failed(why) => self.error = Some(why),
            other => self.error = Some(format!("{other:?}")),
        }
    }
}

pub(crate) fn own_folder(task_id: &str) -> String {
    format!("subagents/{task_id}")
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
