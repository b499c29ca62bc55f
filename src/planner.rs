//! The planner is one extra model call, in which the model writes down the steps
//! before it starts. That can help a model that forgets part of a long task.

use crate::support::model_text::numbered_steps;
use crate::{Agent, Event, Message, Result, Role, Stop};

const PROMPT: &str = "Split the goal into a few numbered steps, one a line. You may use the tools";

/// Asks the model for a list of steps.
pub fn plan(agent: &Agent, goal: &str) -> Result<Vec<String>> {
    // The model learns the tools' names. It gets no specs, so it cannot call one.
    let names = agent.tools.offered();
    let instructions = Message::new(Role::System, format!("{PROMPT} {names:?}."));
    let question = Message::new(Role::User, goal);
    let reply = agent.model.ask(vec![instructions, question])?;

    // This keeps the lines such as `1. Read the file`, without their numbers.
    let steps = numbered_steps(&reply)?;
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
            let list = steps.join("\n- ");
            Ok(format!("{task}\n\nPlan:\n- {list}"))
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
