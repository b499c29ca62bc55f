//! What a run's thread does: give the task to the agent, and put the outcome in the API's words.

use crate::history::PLAN;
use crate::run::{Kind, Run, Task};
use crate::{ApiError, error::ApiResult};
use lesson_sessions::{Session, SessionId, usage_json};
use lesson_subagents::stop_reason;
use miniagent::hook::emit;
use miniagent::{Agent, Event, Message, Outcome, Result, Role, Value, json};

pub fn take_turn(session: &mut Session, task: &Task) -> Outcome {
    if task.retry && is_unanswered(&session.agent.memory.messages, &task.message) {
        let outcome = take_steps(&mut session.agent).unwrap_or_else(Outcome::from_error);
        let _ = emit(&mut session.agent.hooks, Event::Finished(&outcome));
        return outcome;
    }
    match task.kind {
        Kind::Resumed => session.resume(&task.message),
        _ => session.turn(&task.message),
    }
}

/// Whether the conversation already has this message, perhaps with a plan below it, and no answer.
fn is_unanswered(messages: &[Message], text: &str) -> bool {
    if messages.last().is_some_and(|last| last.role == Role::Assistant) {
        return false;
    }
    match messages.iter().rfind(|message| message.role == Role::User) {
        Some(last) => last.content == text || last.content.starts_with(&format!("{text}{PLAN}")),
        None => false,
    }
}

/// The core's loop, without its first line, which would store the question a second time.
fn take_steps(agent: &mut Agent) -> Result<Outcome> {
    for number in 1..=agent.max_steps {
        emit(&mut agent.hooks, Event::Step(number))?;
        if let Some(answer) = agent.step()? {
            return Ok(Outcome::Answered(answer));
        }
    }
    Ok(Outcome::StepLimit(agent.max_steps))
}

/// What the API says of a run that has ended.
pub fn reply(id: &SessionId, run: &Run, outcome: &Outcome) -> ApiResult<Value> {
    let content = match outcome {
        Outcome::Answered(answer) => answer.clone(),
        Outcome::StepLimit(steps) => {
            format!(
                "No answer after {steps} steps. Send \"continue\" to go on, or raise MAX_STEPS."
            )
        }
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => return Err(ApiError::runtime(error)),
        other => format!("{other:?}"),
    };
    let tally = run.tally();
    Ok(json!({
        "session_id": id,
        "content": content,
        "usage": usage_json(tally.usage),
        "tools_used": tally.tools_used,
        "stop_reason": stop_reason(outcome),
    }))
}
