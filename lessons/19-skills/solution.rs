//! Lesson 19's solution.

use lesson_skills::Skill;
use miniagent::Result;

/// The text to add to the system prompt.
pub fn menu(skills: &[Skill]) -> String {
    let mut text = String::from("When a skill fits the task, call load_skill and follow it.");
    for skill in skills {
        text += &format!("\n- {}: {}", skill.name, skill.description);
    }
    text
}

/// What the tool `load_skill` returns.
pub fn load_skill(skills: &[Skill], name: &str) -> Result<String> {
    let mut names = Vec::new();
    for skill in skills {
        if skill.name == name.to_lowercase() {
            return Ok(skill.body.clone());
        }
        names.push(&skill.name);
    }
    Err(format!("no skill is named {name:?}. Use one of {names:?}").into())
}

#[cfg(test)]
mod checks;
