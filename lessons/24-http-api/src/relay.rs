//! The hook that turns the loop's events into the API's.

use crate::{ApiError, error::ApiResult, live::Live, run::Kind, run::Run};
use lesson_sessions::{SessionId, call_json, result_json, usage_json};
use lesson_subagents::stop_reason;
use miniagent::{Event, Hook, Outcome, Result, ToolCall, Usage, Value, json};
use std::sync::Arc;

/// Lives for one run.
pub struct Relay {
    live: Arc<Live>,
    run: Arc<Run>,
    /// The ids of the calls that may change the workspace.
    writes: Vec<String>,
}

impl Hook for Relay {
    /// It refuses nothing. Being the last hook, it is asked only about calls that will run.
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        self.run.tally().tools_used.push(call.function.name.clone());
        if !only_reads {
            self.writes.push(call.id.clone());
        }
        Ok(None)
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Text(text) if !text.is_empty() => {
                self.run.push("delta", json!(text));
                if self.run.kind == Kind::Resumed {
                    self.live.announce("assistant_delta", &self.run, json!({"delta": text}))?;
                }
            }
            Event::Replied(reply) => {
                let usage = reply.usage.unwrap_or_default();
                self.run.tally().usage.prompt_tokens += usage.prompt_tokens;
                self.run.tally().usage.completion_tokens += usage.completion_tokens;
                if reply.cut_short {
                    self.run.push("warning", json!({"message": "the reply was cut short"}));
                }
            }
            Event::Call(call) => self.run.push("tool_call_started", call_json(call)),
            Event::Observed(call, result) => {
                self.run.push("tool_call_finished", result_json(call, result));
                // Even a command that failed may have left files.
                if self.writes.contains(&call.id) {
                    let changed = json!({"session_id": self.live.id, "paths": changed_paths(call)});
                    self.run.push("workspace_changed", changed);
                }
            }
            Event::Warning(message) => self.run.push("warning", json!({"message": message})),
            _ => {}
        }
        Ok(())
    }
}

impl Relay {
    pub fn new(live: Arc<Live>, run: Arc<Run>) -> Relay {
        Relay { live, run, writes: Vec::new() }
    }
}

/// What the API says of a run that has ended.
pub fn reply(id: &SessionId, outcome: &Outcome, tally: &Tally) -> ApiResult<Value> {
    let content = match outcome {
        Outcome::Answered(answer) => answer.clone(),
        Outcome::StepLimit(steps) => format!("No answer after {steps} steps. Raise MAX_STEPS?"),
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => return Err(ApiError::runtime(error)),
        other => format!("{other:?}"),
    };
    Ok(json!({"session_id": id, "content": content, "usage": usage_json(tally.usage),
        "tools_used": tally.tools_used, "stop_reason": stop_reason(outcome)}))
}

/// What a run has used so far.
#[derive(Default)]
pub struct Tally {
    usage: Usage,
    tools_used: Vec<String>,
}

/// Empty when a call could have touched anything.
fn changed_paths(call: &ToolCall) -> Vec<String> {
    let arguments = call.arguments().unwrap_or_default();
    let names: &[&str] = match call.function.name.as_str() {
        "write_file" | "edit_file" => &["path"],
        "file_io" => &["filename", "destination"],
        _ => &[],
    };
    names.iter().filter_map(|name| arguments[name].as_str().map(String::from)).collect()
}
