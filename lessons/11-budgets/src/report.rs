//! What a run has spent and what it did, for a person to read.

use miniagent::{Request, Role, Usage, executor::clip};
use std::{fmt, time::Duration};

/// It prints as one line.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spent {
    pub usage: Usage,
    /// `None` without prices.
    pub cost: Option<f64>,
    pub time: Duration,
    pub calls: u64,
    /// How many of the calls were charged at our estimate, because the server reported no usage.
    pub estimated_calls: u64,
}

impl Spent {
    pub fn tokens(&self) -> u64 {
        self.usage.prompt_tokens.saturating_add(self.usage.completion_tokens)
    }
}

impl fmt::Display for Spent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let about = if self.estimated_calls > 0 { "about " } else { "" };
        let calls = if self.calls == 1 { "call" } else { "calls" };
        write!(out, "{about}{} tokens in {} {calls}", self.tokens(), self.calls)?;

        if let Some(cost) = self.cost {
            write!(out, ", costing {about}{cost:.6}")?;
        }
        write!(out, ", {:.1} s", self.time.as_secs_f64())?;
        if self.estimated_calls > 0 {
            write!(out, " ({} estimated: the server reported no usage)", self.estimated_calls)?;
        }
        Ok(())
    }
}

/// A line for each call since the user last spoke, with its result.
/// We read it from the messages, as there is no budget left to ask the model.
pub(crate) fn progress(request: &Request) -> String {
    // A request with no tools is for a plan or a summary, and cannot tell what was done.
    if request.tools.is_empty() {
        return String::new();
    }

    let messages = &request.messages;
    let question = messages.iter().rposition(|message| message.role == Role::User);
    let turn = &messages[question.unwrap_or(0)..];
    let calls = turn.iter().flat_map(|message| &message.tool_calls);
    let results = turn.iter().filter(|message| message.role == Role::Tool);

    let mut lines = String::new();
    for (call, result) in calls.zip(results) {
        let line = format!("{} -> {}", clip(&call.summary(), 120), clip(&result.content, 80));
        lines += &format!("\n- {}", line.trim().replace('\n', " ⏎ "));
    }
    format!("Done so far:{}", if lines.is_empty() { " no tool calls" } else { &lines })
}
