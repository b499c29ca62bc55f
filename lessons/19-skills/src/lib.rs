//! Skills: instructions that wait in a file until a task needs them. The prompt lists only each
//! one's name and description, and the model loads the rest with `read_skill`.
//!
//! [`install`] does it all. Its parts are [`Skills::load`], [`Skills::prompt`] and [`add_tools`].

mod load;
mod parse;
mod tool;

pub use parse::Skill;
pub use tool::add_tools;

use miniagent::{Agent, Jail};

/// What a workspace has to tell the model. It is read once, so that the prompt never changes
/// during a conversation and the server's cache stays warm.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skills {
    /// Sorted by name.
    pub list: Vec<Skill>,
    /// The text of the workspace's `AGENTS.md`, if it has one.
    pub agents_md: Option<String>,
    /// What was skipped, and why. Show these to the user.
    pub warnings: Vec<String>,
}

impl Skills {
    /// The system prompt in layers, from the most general to the most particular.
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

/// Gives an agent the layered prompt and `read_skill`. Call it once. It returns the warnings.
#[must_use = "the user should hear of a skill that was skipped"]
pub fn install(agent: &mut Agent, jail: &Jail) -> Vec<String> {
    let skills = Skills::load(jail);
    agent.system_prompt = skills.prompt(&agent.system_prompt);
    add_tools(&mut agent.tools, &skills);
    skills.warnings
}
