//! All the questions about a reply are asked before any of its calls runs. So time passes between
//! a yes and its call. Meanwhile a file can change, or the person can withdraw an "always".

use crate::question::Question;
use lesson_common::lock;
use miniagent::{Executor, Observation, Registry, Result, ToolCall};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

const WITHDRAWN: &str = "not run, because the user withdrew their approval. Send it again to ask";
const CHANGED: &str = "not run, because the file changed after this call was approved. \
    Read the file again, and then send a new call";
const TOO_EARLY: &str = "The earlier calls in your reply had not run when this call was checked. \
    Only if they solve this problem, send it again";

type Diff = dyn Fn(&Question) -> Result<Option<String>> + Send + Sync;

/// What has been approved in one agent's current step.
#[derive(Clone, Default)]
pub struct Permits {
    pub diff: Option<Arc<Diff>>,
    by_call_id: Arc<Mutex<HashMap<String, Permit>>>,
}

struct Permit {
    question: Question,
    needs_always: bool,
}

impl Permits {
    pub fn new(diff: Option<Arc<Diff>>) -> Permits {
        Permits { diff, ..Permits::default() }
    }

    pub fn grant(&self, question: Question, needs_always: bool) {
        lock(&self.by_call_id).insert(question.call.id.clone(), Permit { question, needs_always });
    }

    pub fn clear(&self) {
        lock(&self.by_call_id).clear();
    }

    /// What the call would change if it ran now.
    pub fn preview(&self, question: &Question) -> Result<Option<String>> {
        let Some(diff) = &self.diff else { return Ok(None) };
        let follows_a_write = !lock(&self.by_call_id).is_empty();
        match diff(question) {
            Err(error) if follows_a_write => Err(format!("{error}\n{TOO_EARLY}").into()),
            result => result,
        }
    }

    /// Whether the call would still make the change that the question showed.
    pub fn is_current(&self, question: &Question) -> bool {
        let Some(shown) = &question.diff else { return true };
        match self.preview(question) {
            Ok(Some(now)) => changed_lines(&now) == changed_lines(shown),
            _ => false,
        }
    }

    fn why_not(&self, call: &ToolCall) -> Option<&'static str> {
        let permit = lock(&self.by_call_id).remove(&call.id)?;
        if permit.needs_always && !permit.question.is_always_allowed() {
            return Some(WITHDRAWN);
        }
        if !self.is_current(&permit.question) {
            return Some(CHANGED);
        }
        None
    }
}

/// A diff without its line numbers and unchanged lines. An earlier edit may have moved those.
fn changed_lines(diff: &str) -> Vec<&str> {
    diff.lines().filter(|line| !line.starts_with([' ', '@'])).collect()
}

pub struct Recheck {
    pub inner: Box<dyn Executor>,
    pub permits: Permits,
}

impl Executor for Recheck {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        // Reads stay together, so they can still run in parallel. Each write is a group of its own.
        for group in calls.chunk_by(|a, b| tools.only_reads(a) && tools.only_reads(b)) {
            match self.permits.why_not(&group[0]) {
                Some(reason) => observations.push(Observation::error(reason)),
                None => observations.extend(self.inner.run(tools, group)),
            }
        }
        observations
    }
}
