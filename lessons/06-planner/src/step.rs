//! One step of a plan: what the agent is asked, and how we tell whether it worked.

use miniagent::{Message, Outcome, Role};
use std::collections::VecDeque;

pub enum Verdict {
    Done(String),
    /// Worth another plan.
    Failed(String),
    /// A hook said stop, or the model is out of reach. No plan can mend that.
    Ended(Outcome),
}

/// The later steps are named so that the model leaves them alone.
pub fn prompt(record: &str, step: &str, later: &VecDeque<String>) -> String {
    let mut text = format!("{record}\nDo only this step now: {step}\n");
    for step in later {
        text += &format!("Not yet: {step}\n");
    }
    text + "Then reply `DONE: the result` or `FAILED: the reason`."
}

/// `messages` is the memory, which ends with this step's run.
pub fn judge(outcome: Outcome, messages: &[Message]) -> Verdict {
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
    // Small models forget the marker. Then the message before the answer is our best evidence.
    match messages {
        [.., result, _] if result.role == Role::Tool && result.content.starts_with("Error:") => {
            Verdict::Failed(result.content.clone())
        }
        _ => Verdict::Done(answer),
    }
}

/// The answer without its marker, if a line starts with that as in `DONE: x` or `**Done**: x`.
fn marked(answer: &str, marker: &str) -> Option<String> {
    let pattern = format!(r"(?imR)^[ *#`]*{marker}[*`]*(?:[:：][*`]*|[.!]?\s*$)");
    let pattern = regex::Regex::new(&pattern).expect("the marker is a plain word");
    let rest = pattern.replace(answer, "");
    let report = if rest.trim().is_empty() { answer } else { rest.trim() };
    pattern.is_match(answer).then(|| report.to_string())
}
