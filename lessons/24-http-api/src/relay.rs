//! Turns what the agent does into the API's events.

use crate::call_state::{add_state, changed_paths};
use crate::journal::Journal;
use lesson_budgets::Budget;
use lesson_common::StopFlag;
use lesson_sessions::{Parts, call_json, result_json};
use lesson_subagents::is_from_subagents;
use miniagent::{Event, Hook, Observation, Result, ToolCall, json};
use std::sync::Arc;

#[derive(Clone)]
pub struct Relay(pub Arc<Journal>);

impl Relay {
    /// Call this before the agent is built, and add the relay to its hooks afterwards.
    pub fn watch_calls(&self, parts: &mut Parts, stop: &StopFlag) -> Result<()> {
        let (relay, stop) = (self.clone(), stop.clone());
        parts.executor.watchers.push(Arc::new(move |tools, call, result| {
            // A watcher cannot fail, so errors of the log are ignored. The hook meets them next.
            let _ = match result {
                None if stop.is_stopped() => Ok(()),
                None => relay.running(call),
                Some(result) => relay.finished(call, result, !tools.only_reads(call)),
            };
        }));

        let journal = self.0.clone();
        let budget = Budget::from_config(&parts.config)?;
        parts.budget = Some(budget.watched_by(move |usage, is_estimate| {
            let Some(run) = journal.last_run() else { return };
            run.tally().usage += usage;
            run.tally().is_estimated |= is_estimate;
        }));
        Ok(())
    }

    fn running(&self, call: &ToolCall) -> Result<()> {
        self.0.last_run().inspect(|run| run.tally().tools_used.push(call.function.name.clone()));
        self.0.record("tool_call_running", &json!({"id": call.id}))
    }

    /// Even a command that failed may have written files.
    fn finished(&self, call: &ToolCall, result: &Observation, can_write: bool) -> Result<()> {
        self.0.tell("tool_call_finished", add_state(result_json(call, result)))?;
        if can_write && let Some(run) = self.0.last_run() {
            let changed = json!({"session_id": self.0.id, "paths": changed_paths(call)});
            run.push("workspace_changed", changed);
        }
        Ok(())
    }
}

impl Hook for Relay {
    fn watch(&mut self, event: Event) -> Result<()> {
        let journal = &self.0;
        let Some(run) = journal.last_run() else { return Ok(()) };
        match event {
            Event::Plan(steps) => journal.tell("plan", json!({"steps": steps}))?,
            Event::Text(piece) if !piece.is_empty() => {
                run.push("delta", json!(piece));
                journal.record("delta", &json!({"run_id": run.id, "delta": piece}))?;
            }
            Event::Replied(reply) => {
                journal.record("reply", &json!({"text": reply.message.content}))?
            }
            Event::Call(call) => journal.tell("tool_call_started", call_json(call))?,
            // A call that was refused never ran, so the watcher has not heard of it.
            Event::Observed(call, result) if result.started.is_none() => {
                self.finished(call, result, false)?;
            }
            // Results that a stop held back go in ahead of the person's next message.
            Event::Committed([one]) if is_from_subagents(one) && !run.task.resumed => {
                journal.record("results", &json!({"text": one.content}))?;
            }
            Event::Committed(_) => journal.list_bell.ring(),
            Event::Warning(message) => journal.tell("warning", json!({"message": message}))?,
            _ => {}
        }
        Ok(())
    }
}
