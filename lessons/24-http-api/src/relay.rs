//! Turns what the agent does into the API's events. A hook sees the replies and the calls that the
//! model asks for. Only an executor sees which calls run, and when.

use crate::call_state::{add_state, changed_paths};
use crate::journal::Journal;
use crate::run::{Kind, Run};
use lesson_common::{StopFlag, lock};
use lesson_sessions::{call_json, result_json};
use lesson_subagents::is_from_subagents;
use miniagent::executor::Sequential;
use miniagent::{Agent, Event, Executor, Hook, Message, Observation, Registry, Result, ToolCall};
use miniagent::{Value, json};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Relay {
    journal: Arc<Journal>,
    /// The ids of this step's calls whose results the executor has told of.
    told: Arc<Mutex<HashSet<String>>>,
}

impl Relay {
    pub fn attach(agent: &mut Agent, journal: &Arc<Journal>, stop: &StopFlag) {
        let relay = Relay { journal: journal.clone(), told: Arc::default() };
        let inner = std::mem::replace(&mut agent.executor, Box::new(Sequential));
        agent.executor = Box::new(Watched { inner, relay: relay.clone(), stop: stop.clone() });
        agent.hooks.push(Box::new(relay));
    }

    fn committed(&self, run: &Run, messages: &[Message]) -> Result<()> {
        lock(&self.told).clear();
        // Results that a stop held back go in ahead of the person's next message.
        for message in messages {
            if is_from_subagents(message) && run.task.kind != Kind::Resumed {
                self.journal.record("results", &json!({"text": message.content}))?;
            }
        }
        // This marks the messages as being in the log. See history.rs.
        self.journal.record("saved", &json!({}))?;
        self.journal.list_bell.ring();
        Ok(())
    }
}

impl Hook for Relay {
    fn watch(&mut self, event: Event) -> Result<()> {
        let journal = &self.journal;
        let Some(run) = journal.last_run() else { return Ok(()) };
        match event {
            Event::Plan(steps) => journal.tell("plan", json!({"steps": steps}))?,
            Event::Text(text) if !text.is_empty() => journal.add_text(&run, text)?,
            Event::Replied(reply) => {
                run.tally().usage += reply.usage.unwrap_or_default();
                journal.end_reply(&reply.message.content)?;
                if reply.cut_short {
                    journal.tell("warning", json!({"message": "the reply was cut short"}))?;
                }
            }
            Event::Call(call) => journal.tell("tool_call_started", call_json(call))?,
            // A call that was refused never reached the executor.
            Event::Observed(call, result) if !lock(&self.told).contains(&call.id) => {
                journal.tell("tool_call_finished", finished(call, result))?;
            }
            Event::Committed(messages) => self.committed(&run, messages)?,
            Event::Warning(message) => journal.tell("warning", json!({"message": message}))?,
            _ => {}
        }
        Ok(())
    }
}

/// An executor that tells of each call as it starts and ends. The hooks hear of results only when
/// the whole batch is over, and by then an edit may have been on disk for minutes.
struct Watched {
    inner: Box<dyn Executor>,
    relay: Relay,
    stop: StopFlag,
}

impl Executor for Watched {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut results = Vec::new();
        // These are lesson 4's groups: calls that only read run together, and a write runs alone.
        for group in calls.chunk_by(|a, b| tools.only_reads(a) && tools.only_reads(b)) {
            results.extend(self.run_group(tools, group));
        }
        results
    }
}

impl Watched {
    /// An executor cannot fail, so errors of the log are ignored. The hook meets them next.
    fn run_group(&self, tools: &Registry, group: &[ToolCall]) -> Vec<Observation> {
        let journal = &self.relay.journal;
        let starts = !self.stop.is_stopped();
        if starts && let Some(run) = journal.last_run() {
            for call in group {
                run.tally().tools_used.push(call.function.name.clone());
                let _ = journal.record("tool_call_running", &json!({"id": call.id}));
            }
        }

        let results = self.inner.run(tools, group);

        for (call, result) in group.iter().zip(&results) {
            let mut data = finished(call, result);
            if !result.ok && self.stop.is_stopped() {
                data["state"] = json!(if starts { "stopped" } else { "not run" });
            }
            lock(&self.relay.told).insert(call.id.clone());
            let _ = journal.tell("tool_call_finished", data);

            // Even a command that failed may have left files.
            if !tools.only_reads(call) {
                let changed = json!({"session_id": journal.id, "paths": changed_paths(call)});
                journal.push("workspace_changed", changed);
            }
        }
        results
    }
}

fn finished(call: &ToolCall, result: &Observation) -> Value {
    let mut data = result_json(call, result);
    add_state(&mut data);
    data
}
