//! Lesson 19: let the user pick the skill. Check it with `cargo lesson check 19`.

use lesson_skills::Skill;
use miniagent::Result;

/// Turns what the user typed into the task that the model is sent.
/// `/refunds order 12` becomes that skill's `body`, and then `order 12`.
#[allow(unused_variables)] // only until you use `skills`
fn expand(typed: &str, skills: &[Skill]) -> Result<String> {
    // TODO: if `typed` starts with `/`, its first word names a skill. If no skill has that name,
    // return an error that lists the names. Leave any other text as it is.
    Ok(typed.to_string())
}

mod checks;
