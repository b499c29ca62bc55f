//! The five tools through which a parent sees its children.

use crate::{Child, Subagents};
use miniagent::{Agent, Event, Hook, Result, Tool, Value, json, tool::text_arg};
use std::time::Duration;

impl Subagents {
    /// Makes `agent` the parent. Run it through [`Subagents::turn`] from then on.
    pub fn attach(&self, agent: &mut Agent) {
        agent.tools.add(Spawn(self.clone()));
        agent.tools.add(List(self.clone()));
        agent.tools.add(Status(self.clone()));
        agent.tools.add(Wait(self.clone()));
        agent.tools.add(Cancel(self.clone()));
        agent.hooks.push(Box::new(ForgetOnClear(self.clone())));
    }
}

/// A result for a conversation that has been cleared would make no sense to the parent.
struct ForgetOnClear(Subagents);

impl Hook for ForgetOnClear {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Cleared = event {
            self.0.cancel_all();
            self.0.state().children.iter_mut().for_each(|child| child.delivered = true);
        }
        Ok(())
    }
}

struct Spawn(Subagents);

impl Tool for Spawn {
    fn spec(&self) -> Value {
        json!({"name": "spawn",
            "description": "Start a subagent in the background. It sees only `task` and `files`.",
            "parameters": {"type": "object", "required": ["task"], "properties": {
                "task": {"type": "string", "description": "Everything that it needs to know"},
                "label": {"type": "string", "description": "A short name"},
                "files": {"type": "array", "items": {"type": "string"},
                    "description": "Workspace files to copy to its folder"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let task = text_arg(args, "task")?;
        if task.trim().is_empty() {
            return Err("`task` is empty. Say what the subagent should do".into());
        }
        let label = text_arg(args, "label").ok().filter(|label| !label.trim().is_empty());
        let label: String = label.as_ref().unwrap_or(&task).trim().chars().take(40).collect();
        let files: Option<Vec<String>> = serde_json::from_value(args["files"].clone())
            .map_err(|_| "give `files` as a list of paths")?;
        let id = self.0.spawn(&task, &label, &files.unwrap_or_default())?.task_id;
        Ok(format!("Started {id} in subagents/{id}. Call subagent_wait, or be told when it ends."))
    }

    /// It adds a new folder and changes nothing that exists. Each call that the child makes meets
    /// the approval rule by itself, so there is nothing to ask about here.
    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

struct List(Subagents);

impl Tool for List {
    fn spec(&self) -> Value {
        json!({"name": "list_subagents", "description": "List the subagents and their states.",
            "parameters": {"type": "object", "properties": {}}})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        // The newest come first, since a long result is cut at its end.
        let lines: Vec<String> = self.0.list().iter().rev().map(Child::status).collect();
        Ok(if lines.is_empty() { "There are no subagents.".into() } else { lines.join("\n") })
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

struct Status(Subagents);

impl Tool for Status {
    fn spec(&self) -> Value {
        spec_with_id("subagent_status", "Get a subagent's progress, or its result if it has ended.")
    }

    fn call(&self, args: &Value) -> Result<String> {
        Ok(describe(&self.0.wait(&task_id(args)?, Duration::ZERO)?))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

struct Wait(Subagents);

impl Tool for Wait {
    fn spec(&self) -> Value {
        let mut spec = spec_with_id("subagent_wait", "Wait for a subagent, and get its result.");
        spec["parameters"]["properties"]["timeout"] =
            json!({"type": "number", "description": "Seconds: 120 by default, 600 at most"});
        spec
    }

    fn call(&self, args: &Value) -> Result<String> {
        let seconds = text_arg(args, "timeout").unwrap_or("120".into()).trim().parse();
        let seconds = seconds.ok().filter(|seconds| (0.0..=600.0).contains(seconds));
        let seconds = seconds.ok_or("give `timeout` in seconds, from 0 to 600")?;
        Ok(describe(&self.0.wait(&task_id(args)?, Duration::from_secs_f64(seconds))?))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

struct Cancel(Subagents);

impl Tool for Cancel {
    fn spec(&self) -> Value {
        spec_with_id("cancel_subagent", "Stop a subagent. Its files stay.")
    }

    fn call(&self, args: &Value) -> Result<String> {
        let task_id = task_id(args)?;
        self.0.cancel(&task_id);
        Ok(describe(&self.0.wait(&task_id, Duration::from_secs(2))?))
    }

    /// Nobody should need permission to make an agent do less.
    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn spec_with_id(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "parameters": {"type": "object",
        "required": ["task_id"], "properties": {"task_id": {"type": "string"}}}})
}

fn task_id(args: &Value) -> Result<String> {
    Ok(text_arg(args, "task_id")?.trim().to_lowercase())
}

fn describe(child: &Child) -> String {
    if child.has_ended() {
        child.report()
    } else {
        format!("{}, at step {}", child.status(), child.steps)
    }
}
