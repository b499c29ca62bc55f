//! Lesson 24's solution.

use miniagent::{Agent, Outcome, Result};

/// Runs one task for a handler. It hands the agent back too, for the session's next message.
pub async fn run(mut agent: Agent, task: String) -> Result<(Agent, Outcome)> {
    let worker = tokio::task::spawn_blocking(move || {
        let outcome = agent.run(&task);
        (agent, outcome)
    });
    Ok(worker.await?)
}

#[cfg(test)]
mod checks;
