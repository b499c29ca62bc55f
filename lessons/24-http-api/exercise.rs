//! Lesson 24: call a blocking agent from async code. Check it with `cargo lesson check 24`.

use miniagent::{Agent, Outcome, Result};

/// Runs one task for a handler. It hands the agent back too, for the session's next message.
pub async fn run(mut agent: Agent, task: String) -> Result<(Agent, Outcome)> {
    // TODO: this blocks the thread that every connection shares, for as long as the model thinks.
    // Move the agent to another thread, and `.await` its return.
    let outcome = agent.run(&task);
    Ok((agent, outcome))
}

#[cfg(test)]
mod checks;
