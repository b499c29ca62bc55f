//! The five tools through which a parent sees its children.

use crate::{Child, Place, Subagents};
use lesson_common::args::optional_text;
use miniagent::tool::{number_arg, text_arg};
use miniagent::{Agent, Event, Hook, Result, Tool, Value, json};
use std::time::Duration;

const MAX_LABEL: usize = 40;

impl Subagents {
    /// Makes `agent` the parent. Run it through [`Subagents::turn`] from then on. A child that is
    /// given no `folder` gets a new one.
    pub fn attach(&self, agent: &mut Agent) {
        self.add_tools(agent, false);
    }

    /// The same, for a workspace that is the user's own project. A child that is given no `folder`
    /// works in the whole workspace, so no folder of ours is left in the project.
    pub fn attach_in_project(&self, agent: &mut Agent) {
        self.add_tools(agent, true);
    }

    fn add_tools(&self, agent: &mut Agent, in_project: bool) {
        // `spawn` does not only read, since its child may write. But each of the child's calls
        // meets this same approval, so a question about `spawn` itself would add nothing.
        self.parent.approval.exempt("spawn");
        // Nobody should need permission to make an agent do less.
        self.parent.approval.exempt("cancel_subagent");

        agent.tools.add(Spawn { subagents: self.clone(), in_project });
        for action in [Action::List, Action::Status, Action::Wait, Action::Cancel] {
            agent.tools.add(Manage { subagents: self.clone(), action });
        }
        agent.hooks.push(Box::new(ForgetOnClear(self.clone())));
    }
}

/// A result for a conversation that has been cleared would make no sense to the parent.
struct ForgetOnClear(Subagents);

impl Hook for ForgetOnClear {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Cleared = event {
            self.0.cancel_all();
            for child in &mut self.0.shared.lock().children {
                child.delivered = true;
            }
        }
        Ok(())
    }
}

struct Spawn {
    subagents: Subagents,
    in_project: bool,
}

impl Tool for Spawn {
    fn spec(&self) -> Value {
        let mut properties = json!({
            "task": {"type": "string", "description": "All that it must know"},
            "label": {"type": "string"},
            "folder": {"type": "string"},
        });
        if !self.in_project {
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

        let child = self.subagents.start(&task, &label, self.place(args)?)?;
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
            None if self.in_project => Ok(Place::Existing(".".to_string())),
            None => Ok(Place::NewFolder(files)),
        }
    }
}

/// The tools for children that have started. All but `List` wait for one child, and describe it.
struct Manage {
    subagents: Subagents,
    action: Action,
}

#[derive(PartialEq)]
enum Action {
    List,
    Status,
    Wait,
    Cancel,
}

impl Tool for Manage {
    fn spec(&self) -> Value {
        let (name, description) = match self.action {
            Action::List => ("list_subagents", "List the subagents and their states."),
            Action::Status => ("subagent_status", "Get a subagent's progress or result at once."),
            Action::Wait => ("subagent_wait", "Wait for a subagent, and get its result."),
            Action::Cancel => ("cancel_subagent", "Stop a subagent. Its files stay."),
        };

        let mut parameters = json!({"type": "object", "properties": {}});
        if self.action != Action::List {
            parameters["required"] = json!(["task_id"]);
            parameters["properties"]["task_id"] = json!({"type": "string"});
        }
        if self.action == Action::Wait {
            parameters["properties"]["timeout"] =
                json!({"type": "integer", "description": "Seconds"});
        }
        json!({"name": name, "description": description, "parameters": parameters})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let seconds = match self.action {
            Action::List => return Ok(list(&self.subagents)),
            Action::Status => 0,
            Action::Wait => number_arg(args, "timeout")?.unwrap_or(120),
            Action::Cancel => 2,
        };
        if seconds > 600 {
            return Err("give `timeout` in seconds, from 0 to 600".into());
        }

        let task_id = text_arg(args, "task_id")?.trim().to_lowercase();
        if self.action == Action::Cancel {
            self.subagents.cancel(&task_id);
        }
        let child = self.subagents.wait(&task_id, Duration::from_secs(seconds as u64))?;
        if child.has_ended() {
            return Ok(child.report());
        }
        // The time makes each result new, so the core's guard does not take waiting for a repeat.
        let time = child.started.map(|start| start.elapsed()).unwrap_or_default();
        Ok(format!("{}, at step {}, after {time:.1?}", child.status(), child.steps))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        self.action != Action::Cancel
    }
}

/// The newest come first, since a long result is cut at its end.
fn list(subagents: &Subagents) -> String {
    let lines: Vec<String> = subagents.list().iter().rev().map(Child::status).collect();
    if lines.is_empty() { "There are no subagents.".into() } else { lines.join("\n") }
}
