//! The planner: one call with no tools, in which the model writes down the steps before it starts.
//! It costs a call, and helps a model that would lose its way in a long task.

use crate::{Agent, Event, Message, Result, Role, hook::emit};

const PROMPT: &str = "Split the goal into a few numbered steps, one a line. You may use the tools";
/// Finds the step in `1. x`, `2) x`, `**Step 3:** x` and `4、x`, and skips the chatter around them.
const STEP: &str = r"(?m)^[ *#]*(?:[Ss]tep )?\d+(?:[.):]\** +|[、：]) *(\S(?:.*\S)?)";

/// Asks for numbered steps. It names the tools but offers none, so the model can only plan.
pub fn plan(agent: &Agent, goal: &str) -> Result<Vec<String>> {
    let names: Vec<&String> = agent.tools.by_name.keys().collect();
    let instructions = Message::new(Role::System, format!("{PROMPT} {names:?}."));
    let text = agent.model.ask(vec![instructions, Message::new(Role::User, goal)])?;
    let pattern = regex::Regex::new(STEP)?;
    let steps: Vec<String> = pattern.captures_iter(&text).map(|step| step[1].into()).collect();
    if steps.is_empty() { Err("the reply has no numbered steps".into()) } else { Ok(steps) }
}

/// The task with its plan below it. A plan is only advice, so without one the task goes ahead.
pub(crate) fn with_plan(agent: &mut Agent, task: &str) -> Result<String> {
    let (steps, hooks) = (plan(agent, task), &mut agent.hooks);
    match &steps {
        Ok(steps) => emit(hooks, Event::Plan(steps))?,
        Err(error) => emit(hooks, Event::Warning(&format!("going on with no plan: {error}")))?,
    }
    Ok(steps.map_or(task.into(), |steps| format!("{task}\n\nPlan:\n- {}", steps.join("\n- "))))
}
