//! Lesson 5: write the loop. Check it with `cargo lesson check 5`.
#![allow(unused, clippy::useless_vec)] // only until you fill the gap

use miniagent::{Message, Model, Outcome, Registry, Request, Result, Role, executor::run_call};

/// A whole agent. It asks the model at most `max_steps` times.
pub fn run(model: &dyn Model, tools: &Registry, task: &str, max_steps: usize) -> Result<Outcome> {
    let mut messages = vec![Message::new(Role::User, task)];
    // TODO: up to `max_steps` times:
    //   reason:  send the messages and the tools' specs. A reply with no calls is the answer.
    //   act:     run each call in the reply.
    //   observe: add the reply to `messages`, and after it one result for each call.
    Ok(Outcome::StepLimit(max_steps))
}

#[cfg(test)]
mod checks;
