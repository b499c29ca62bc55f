//! Lesson 19: load a skill on demand. Check it with `cargo lesson check 19`.
//! See it work with `cargo lesson run 19`.

use lesson_skills::Skill;
use miniagent::Result;

/// The text to add to the system prompt. It tells the model to call `load_skill`, and has one line
/// for each skill, with the skill's `name` and `description`. It never holds a `body`.
pub fn menu(skills: &[Skill]) -> String {
    // TODO: this sends every skill in full, with every request.
    let mut text = String::new();
    for skill in skills {
        text += &skill.body;
    }
    text
}

/// What the tool `load_skill` returns: the `body` of the skill called `name`, in any letter case.
/// If there is no such skill, the error lists the names that the model can use.
#[allow(unused_variables)] // only until you use them
pub fn load_skill(skills: &[Skill], name: &str) -> Result<String> {
    // TODO
    Err("load_skill is not written yet".into())
}

#[cfg(test)]
mod checks;
