//! Lesson 19's solution.

use lesson_skills::Skill;
use miniagent::Result;

/// Turns what the user typed into the task that the model is sent.
/// `/refunds order 12` becomes that skill's `body`, and then `order 12`.
fn expand(typed: &str, skills: &[Skill]) -> Result<String> {
    let Some(command) = typed.strip_prefix('/') else {
        return Ok(typed.to_string());
    };
    let (name, task) = command.split_once(' ').unwrap_or((command, ""));
    let mut names = Vec::new();
    for skill in skills {
        if skill.name == name {
            return Ok(format!("{}\n\n{task}", skill.body));
        }
        names.push(&skill.name);
    }
    Err(format!("no skill is named {name:?}. There are {names:?}").into())
}

mod checks;
