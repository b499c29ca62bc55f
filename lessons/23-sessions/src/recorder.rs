//! Writes to the store as things happen: the parent's steps, and the news of its children.

use crate::{SessionId, Store, messages::Step};
use lesson_subagents::{Child, Phase, Progress, Subagents};
use miniagent::{Event, Hook, Observation, Result, ToolCall, Usage, Value, json};
use std::collections::HashSet;

pub(crate) struct Recorder {
    store: Store,
    id: SessionId,
    subagents: Subagents,
    /// What is not stored yet. If a write fails it stays here, and goes in with the next one.
    step: Step,
    /// The children that the store knows to be delivered.
    delivered: HashSet<String>,
}

impl Hook for Recorder {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Replied(reply) => {
                let usage = reply.usage.unwrap_or_default();
                self.step.usage.prompt_tokens += usage.prompt_tokens;
                self.step.usage.completion_tokens += usage.completion_tokens;
            }
            Event::Observed(call, result) if !result.ok => self.step.failed.push(call.id.clone()),
            Event::Committed(messages) => {
                self.step.messages.extend_from_slice(messages);
                self.save().map_err(|error| format!("could not save the session: {error}"))?;
            }
            // A reply that was dropped by a stop has still been paid for.
            Event::Finished(_) => self.save()?,
            Event::Cleared => {
                self.step.messages.clear();
                self.store.clear(&self.id)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl Recorder {
    pub fn new(store: Store, id: SessionId, subagents: Subagents) -> Recorder {
        let delivered = delivered(&subagents).collect();
        Recorder { store, id, subagents, step: Step::default(), delivered }
    }

    /// A result and the mark that it was delivered go in one transaction. After a crash, then, the
    /// parent has either been told or is still owed.
    fn save(&mut self) -> Result<()> {
        let new = delivered(&self.subagents).filter(|task_id| !self.delivered.contains(task_id));
        self.step.delivered = new.collect();
        self.store.append(&self.id, &self.step)?;
        self.delivered.extend(std::mem::take(&mut self.step).delivered);
        Ok(())
    }
}

fn delivered(subagents: &Subagents) -> impl Iterator<Item = String> + use<> {
    subagents.list().into_iter().filter(|child| child.delivered).map(|child| child.task_id)
}

/// The event to log for this news of a child, if it is worth one.
pub(crate) fn child_event(child: &Child, progress: Progress) -> Option<(&'static str, Value)> {
    Some(match progress {
        Progress::Spawned => ("subagent_spawned", json!({"task": child.task})),
        Progress::Running => ("subagent_phase_changed", json!({"phase": child.phase})),
        Progress::Event(Event::Text(text)) => ("subagent_delta", json!({"delta": text})),
        Progress::Event(Event::Call(call)) => ("subagent_tool_call_started", call_json(call)),
        Progress::Event(Event::Observed(call, result)) => {
            ("subagent_tool_call_finished", result_json(call, result))
        }
        // Step 0 is the task going in.
        Progress::Event(Event::Committed(_)) if child.steps > 0 => {
            let data = json!({"iteration": child.steps, "usage": usage_json(child.usage)});
            ("subagent_iteration_completed", data)
        }
        Progress::Ended => ending(child),
        _ => return None,
    })
}

pub(crate) fn ending(child: &Child) -> (&'static str, Value) {
    let (name, field, text) = match child.phase {
        Phase::Done => ("subagent_completed", "content", &child.final_content),
        Phase::Cancelled => ("subagent_cancelled", "error", &child.error),
        _ => ("subagent_failed", "error", &child.error),
    };
    (name, json!({field: text, "stop_reason": child.stop_reason, "usage": usage_json(child.usage)}))
}

/// A call, as events show it. Arguments that are not a JSON object stay the model's own text.
pub fn call_json(call: &ToolCall) -> Value {
    let arguments = call.arguments().unwrap_or_else(|_| json!(call.function.arguments));
    json!({"id": call.id, "name": call.function.name, "arguments": arguments})
}

/// What came of a call, as events show it.
pub fn result_json(call: &ToolCall, result: &Observation) -> Value {
    json!({"id": call.id, "name": call.function.name, "ok": result.ok, "result": result.text})
}

/// Token counts, with their total.
pub fn usage_json(usage: Usage) -> Value {
    let mut counts = json!(usage);
    counts["total_tokens"] = json!(usage.prompt_tokens.saturating_add(usage.completion_tokens));
    counts
}
