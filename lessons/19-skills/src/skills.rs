//! The idea of lesson 19: list the skills in the prompt, and load one only when a task needs it.
//!
//! The model learns about a skill in three steps: its description, then its instructions, and then
//! any file that the instructions mention. Only the first step is sent with every request.

use crate::folder::Folder;
use lesson_common::args::optional_text;
use lesson_common::paging::page;
use miniagent::{Agent, Jail, Registry, Result, Tool, Value, json};
use miniagent::{executor::OUTPUT_CAP, tool::text_arg};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skill {
    pub name: String,
    /// On one line. This is all that the model has to choose by.
    pub description: String,
    /// The instructions.
    pub body: String,
    /// Where its other files are. A built-in skill has none.
    pub(crate) folder: Option<Folder>,
}

/// What a workspace has to tell the model. It is read once, so that the prompt never changes
/// during a conversation and the server can reuse its cache.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skills {
    /// Sorted by name.
    pub list: Vec<Skill>,
    /// The text of the workspace's `AGENTS.md`, if it has one.
    pub agents_md: Option<String>,
    /// What was skipped or looks wrong, and why. Show these to the user.
    pub warnings: Vec<String>,
}

/// Gives an agent the layered prompt and `read_skill`. Call it once. It returns the warnings.
#[must_use = "the user should be told about a skill that was skipped"]
pub fn install(agent: &mut Agent, jail: &Jail) -> Vec<String> {
    let skills = Skills::load(jail);
    agent.system_prompt = skills.prompt(&agent.system_prompt);
    add_tools(&mut agent.tools, &skills);
    skills.warnings
}

impl Skills {
    /// The system prompt in layers, from the most general to the most specific.
    pub fn prompt(&self, base: &str) -> String {
        let mut prompt = base.to_string();
        if let Some(rules) = &self.agents_md {
            prompt += &format!("\n\n# Instructions for this workspace\n{rules}");
        }

        if !self.list.is_empty() {
            // The base prompt calls a tool's result data, so this exception has to be stated.
            prompt += "\n\n# Skills\nWhen one fits the task, call read_skill first and follow it.";
        }
        for skill in &self.list {
            prompt += &format!("\n- {}: {}", skill.name, skill.description);
        }
        prompt
    }
}

/// Adds `read_skill`. The model learns the skills' names from [`Skills::prompt`].
pub fn add_tools(tools: &mut Registry, skills: &Skills) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    tools.add(ReadSkill { skills: skills.list.clone(), cap });
}

struct ReadSkill {
    skills: Vec<Skill>,
    /// The most bytes of one result that the model sees.
    cap: usize,
}

impl Tool for ReadSkill {
    fn spec(&self) -> Value {
        json!({"name": "read_skill", "description": "Load a skill's instructions.",
            "parameters": {"type": "object", "required": ["name"], "properties": {
                "name": {"type": "string"},
                "file": {"type": "string", "description": "Only a file that the skill mentions"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let skill = self.find(&text_arg(args, "name")?)?;
        let file = optional_text(args, "file")?;

        let text = match (file, &skill.folder) {
            (None, None) => skill.body.clone(),
            // A skill's scripts are run from the workspace, so the model must know where they are.
            (None, Some(folder)) => format!("{}\n\n[Folder: {}]", skill.body, folder.name),
            (Some(file), Some(folder)) => folder.read(&file)?,
            (Some(_), None) => return Err("this skill has no files. Leave out `file`".into()),
        };
        page(text.lines(), args, self.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

impl ReadSkill {
    /// The name is looked up in a list and never becomes a path, so `../` leads nowhere.
    fn find(&self, name: &str) -> Result<&Skill> {
        let name = name.trim().to_lowercase();
        let mut names = Vec::new();
        for skill in &self.skills {
            if skill.name == name {
                return Ok(skill);
            }
            names.push(&skill.name);
        }
        Err(format!("no skill is named {name:?}. Use one of {names:?}").into())
    }
}
