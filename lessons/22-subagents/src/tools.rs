//! The five tools through which a parent sees its children.

use crate::{Child, Place, Subagents};
use lesson_common::{args::optional_text, tool::FnTool};
use miniagent::tool::{number_arg, text_arg};
use miniagent::{Agent, Event, Hook, Result, Tool, Value, json};
use std::time::Duration;

const MAX_LABEL: usize = 40;

type Run = fn(&Subagents, &Value) -> Result<String>;

/// The tools for children that have started.
const TOOLS: [(&str, &str, Run); 4] = [
    ("list_subagents", "List the subagents and their states.", list),
    ("subagent_status", "Get a subagent's progress or result at once.", status),
    ("subagent_wait", "Wait for a subagent, and get its result.", wait),
    ("cancel_subagent", "Stop a subagent. Its files stay.", cancel),
];

impl Subagents {
    /// Makes `agent` the parent. Run it through [`Subagents::turn`] from then on.
    pub fn attach(&self, agent: &mut Agent) {
        // `spawn` does not only read, since its child may write. But each of the child's calls
        // meets this same approval, so a question about `spawn` itself would add nothing.
        self.parent.approval.exempt("spawn");
        // Nobody should need permission to make an agent do less.
        self.parent.approval.exempt("cancel_subagent");

        agent.tools.add(Spawn(self.clone()));
        for (name, description, run) in TOOLS {
            let subagents = self.clone();
            agent.tools.add(FnTool {
                spec: spec(name, description),
                call: Box::new(move |args| run(&subagents, args)),
                only_reads: Box::new(move |_| name != "cancel_subagent"),
            });
        }
        agent.hooks.push(Box::new(self.clone()));
    }
}

/// A result for a conversation that has been cleared would make no sense to the parent.
impl Hook for Subagents {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Cleared = event {
            self.cancel_all();
            for child in &mut self.shared.lock().children {
                child.delivered = true;
            }
        }
        Ok(())
    }
}

struct Spawn(Subagents);

impl Tool for Spawn {
    fn spec(&self) -> Value {
        let mut properties = json!({
            "task": {"type": "string", "description": "All that it must know"},
            "label": {"type": "string"},
            "folder": {"type": "string"},
        });
        if !self.0.in_project {
            properties["folder"]["description"] = json!("Default: a new folder");
            properties["files"] = json!({"type": "array", "items": {"type": "string"},
                "description": "Files to copy to the new folder"});
        }
        json!({"name": "spawn",
            "description": "Give a long, separate task to a subagent. It cannot see this chat.",
            "parameters": {"type": "object", "required": ["task"], "properties": properties}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let task = text_arg(args, "task")?;
        if task.trim().is_empty() {
            return Err("`task` is empty. Say what the subagent should do".into());
        }
        let label = optional_text(args, "label")?.unwrap_or(task.clone());
        let label: String = label.trim().chars().take(MAX_LABEL).collect();

        let child = self.0.start(&task, &label, self.place(args)?)?;
        let folder = match child.folder().as_str() {
            "." => "the workspace".to_string(),
            folder => folder.to_string(),
        };
        let advice = "Call subagent_wait, or be told when it ends.";
        Ok(format!("Started {} in {folder}. {advice}", child.task_id))
    }
}

impl Spawn {
    fn place(&self, args: &Value) -> Result<Place> {
        let files: Option<Vec<String>> = serde_json::from_value(args["files"].clone())
            .map_err(|_| "give `files` as a list of paths")?;
        let files = files.unwrap_or_default();

        match optional_text(args, "folder")? {
            Some(_) if !files.is_empty() => {
                Err("give `folder` or `files`, not both. Name the files in `task`".into())
            }
            Some(folder) => Ok(Place::Existing(folder)),
            // The child can read every file where it is, so nothing needs copying.
            None if self.0.in_project => Ok(Place::Existing(".".to_string())),
            None => Ok(Place::NewFolder(files)),
        }
    }
}

fn spec(name: &str, description: &str) -> Value {
    let mut parameters = json!({"type": "object", "properties": {}});
    if name != "list_subagents" {
        parameters["required"] = json!(["task_id"]);
        parameters["properties"]["task_id"] = json!({"type": "string"});
    }
    if name == "subagent_wait" {
        parameters["properties"]["timeout"] = json!({"type": "integer", "description": "Seconds"});
    }
    json!({"name": name, "description": description, "parameters": parameters})
}

/// The newest come first, since a long result is cut at its end.
fn list(subagents: &Subagents, _args: &Value) -> Result<String> {
    let lines: Vec<String> = subagents.list().iter().rev().map(Child::status).collect();
    Ok(if lines.is_empty() { "There are no subagents.".into() } else { lines.join("\n") })
}

fn status(subagents: &Subagents, args: &Value) -> Result<String> {
    report_within(0, subagents, args)
}

fn cancel(subagents: &Subagents, args: &Value) -> Result<String> {
    subagents.cancel(&task_id(args)?);
    report_within(2, subagents, args)
}

fn wait(subagents: &Subagents, args: &Value) -> Result<String> {
    report_within(number_arg(args, "timeout")?.unwrap_or(120), subagents, args)
}

fn report_within(seconds: usize, subagents: &Subagents, args: &Value) -> Result<String> {
    if seconds > 600 {
        return Err("give `timeout` in seconds, from 0 to 600".into());
    }
    let child = subagents.wait(&task_id(args)?, Duration::from_secs(seconds as u64))?;
    if child.has_ended() {
        return Ok(child.report());
    }
    // The time makes each result new, so the core's guard does not take waiting for a repeat.
    let time = child.started.map(|start| start.elapsed()).unwrap_or_default();
    Ok(format!("{}, at step {}, after {time:.1?}", child.status(), child.steps))
}

fn task_id(args: &Value) -> Result<String> {
    Ok(text_arg(args, "task_id")?.trim().to_lowercase())
}
