//! One step of a plan: what the agent is asked, and how we tell whether it worked.

use crate::evidence::Evidence;
use miniagent::Outcome;
use std::collections::VecDeque;

pub enum Verdict {
    Done(String),
    /// Another plan may help.
    Failed(String),
    /// A hook said stop, or the model cannot be reached. No plan can fix that.
    Ended(Outcome),
}

/// The later steps are named, so that the model does not start them.
pub fn prompt(record: &str, step: &str, later: &VecDeque<String>) -> String {
    let mut text = format!("{record}\nDo only this step now: {step}\n");
    for step in later {
        text += &format!("Not yet: {step}\n");
    }
    text + "Then reply `DONE: the result` or `FAILED: the reason`."
}

/// `calls` are the tool calls of this step's run.
pub fn judge(outcome: Outcome, calls: &Evidence) -> Verdict {
    let answer = match outcome {
        Outcome::Answered(answer) => answer,
        Outcome::StepLimit(limit) => return Verdict::Failed(format!("no end in {limit} replies")),
        other => return Verdict::Ended(other),
    };

    if let Some(reason) = marked(&answer, "FAILED") {
        return Verdict::Failed(reason);
    }
    if let Some(report) = marked(&answer, "DONE") {
        return Verdict::Done(report);
    }

    // Small models forget the marker. Then the last call's result decides.
    match calls.last() {
        Some((_, observation)) if !observation.ok => Verdict::Failed(observation.text.clone()),
        _ => Verdict::Done(answer),
    }
}

/// The answer without its marker, or `None` if no line starts with the marker.
fn marked(answer: &str, marker: &str) -> Option<String> {
    // This matches `DONE: x`, `**Done**: x`, and `Done.` alone on a line.
    let pattern = format!(r"(?imR)^[ *#`]*{marker}[*`]*(?:[:：][*`]*|[.!]?\s*$)");
    let pattern = regex::Regex::new(&pattern).expect("the marker is a plain word");
    if !pattern.is_match(answer) {
        return None;
    }

    let rest = pattern.replace(answer, "");
    let report = if rest.trim().is_empty() { answer } else { rest.trim() };
    Some(report.to_string())
}
