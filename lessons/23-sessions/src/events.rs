//! Calls, results and the news of subagents, as the JSON that the log of events holds.

use lesson_subagents::{Child, Phase, Progress};
use miniagent::{Event, Observation, ToolCall, Usage, Value, json};

/// The event to log for this news of a child, if it is worth one.
pub(crate) fn child_event(child: &Child, progress: Progress) -> Option<(&'static str, Value)> {
    Some(match progress {
        Progress::Spawned => {
            ("subagent_spawned", json!({"task": child.task, "folder": child.folder()}))
        }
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

fn ending(child: &Child) -> (&'static str, Value) {
    let (name, field, text) = match child.phase {
        Phase::Done => ("subagent_completed", "content", &child.final_content),
        Phase::Cancelled => ("subagent_cancelled", "error", &child.error),
        _ => ("subagent_failed", "error", &child.error),
    };
    let data = json!({
        field: text,
        "stop_reason": child.stop_reason,
        "usage": usage_json(child.usage),
        "refused": child.refused,
        "unasked": child.unasked,
    });
    (name, data)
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
