//! Before and after a turn: which task to try again, and the outcome in the API's words.

use crate::journal::Journal;
use crate::run::{Run, Task};
use crate::{ApiError, error::ApiResult};
use lesson_sessions::SessionId;
use lesson_subagents::{is_from_subagents, stop_reason};
use miniagent::{Outcome, Role, Value, json};

/// The task of the last run, to try again.
pub fn failed_task(journal: &Journal) -> ApiResult<Task> {
    let (mut started, mut has_failed) = (Value::Null, false);
    for entry in journal.store.entries(&journal.id, 0)? {
        match entry.name.as_str() {
            "run_started" if entry.data["retry"] != true => started = entry.data,
            "error" | "done" | "messages" => has_failed = entry.name == "error",
            _ => {}
        }
    }
    if !has_failed {
        let advice = "there is no failed run to go on from. Send a new message";
        return Err(ApiError::new("NOTHING_TO_RETRY", advice));
    }

    let is_resumed = started["resumed"] == true;
    let mut added = journal.store.messages(&journal.id)?;
    added.retain(|stored| Some(stored.id) > started["after_message_id"].as_i64());
    let mut questions = added.iter().filter(|stored| stored.message.role == Role::User);
    let is_asked = questions.any(|stored| is_from_subagents(&stored.message) == is_resumed);
    // An answer that was cut short is stored too. A model cannot go on from its own message.
    let is_answered = added.last().is_some_and(|last| last.message.role == Role::Assistant);
    Ok(Task {
        resumed: is_resumed,
        cannot_ask: false,
        message: started["message"].as_str().unwrap_or_default().to_string(),
        retry: true,
        is_waiting: is_asked && !is_answered,
    })
}

/// What the API says of a run that has ended.
pub fn reply(id: &SessionId, run: &Run, outcome: &Outcome) -> ApiResult<Value> {
    let content = match outcome {
        Outcome::Answered(answer) => answer.clone(),
        Outcome::StepLimit(steps) => {
            let advice = "Send \"continue\" to go on, or raise MAX_STEPS.";
            format!("No answer after {steps} steps. {advice}")
        }
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => return Err(ApiError::new("RUNTIME_ERROR", error)),
        other => format!("{other:?}"),
    };
    let (tools, reason) = (&run.tally().tools_used, stop_reason(outcome));
    Ok(json!({"session_id": id, "content": content, "tools_used": tools, "stop_reason": reason}))
}
