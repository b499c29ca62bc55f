//! The planner is one extra model call, in which the model writes down the steps
//! before it starts. That can help a model that forgets part of a long task.

use crate::{Agent, Event, Message, Result, Role, Stop};

const PROMPT: &str = "Split the goal into a few numbered steps, one a line. You may use the tools";

/// A line such as `1. Read it`, `**Step 2:** Save it` or `3、回答`. But not `4.5 kg`.
const STEP: &str = r"(?m)^[ *#]*(?:[Ss]tep )?[0-9]+(?:[.):]\** +|[、：] *)(?<text>\S.*)";

/// Asks the model for a list of steps.
pub fn plan(agent: &Agent, goal: &str) -> Result<Vec<String>> {
    // The model learns the tools' names. It gets no specs, so it cannot call one.
    let names = agent.tools.offered();
    let instructions = Message::new(Role::System, format!("{PROMPT} {names:?}."));
    let question = Message::new(Role::User, goal);
    let reply = agent.model.ask(vec![instructions, question])?;

    // Keep the numbered lines, without their numbers or the talk around them.
    let mut steps = Vec::new();
    for found in regex::Regex::new(STEP)?.captures_iter(&reply) {
        steps.push(found["text"].trim().to_string());
    }
    if steps.is_empty() {
        return Err("the reply has no numbered steps".into());
    }
    Ok(steps)
}

/// The task with a plan below it, or the task alone if the planner is off.
pub(crate) fn with_plan(agent: &mut Agent, task: &str) -> Result<String> {
    if !agent.use_planner {
        return Ok(task.to_string());
    }

    match plan(agent, task) {
        Ok(steps) => {
            agent.tell_hooks(Event::Plan(&steps))?;
            Ok(format!("{task}\n\nPlan:\n- {}", steps.join("\n- ")))
        }

        // A stop, such as Ctrl-C or a spent budget, must end the whole run.
        Err(error) if error.is::<Stop>() => Err(error),

        // A plan is only advice, so after any other error the task goes ahead.
        Err(error) => {
            let warning = format!("going on with no plan: {error}");
            agent.tell_hooks(Event::Warning(&warning))?;
            Ok(task.to_string())
        }
    }
}
