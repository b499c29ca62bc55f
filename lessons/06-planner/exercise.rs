//! Lesson 6: follow a plan, and plan again when it fails. Check it with `cargo lesson check 6`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Agent, Outcome, Result, planner::plan};
use std::collections::VecDeque;

/// Makes a plan for `goal`, and does its steps in order. Returns whether it reached the end.
/// After a failed step, a new plan replaces the steps that were left. That may happen at most
/// `max_replans` times in all.
pub fn carry_out(agent: &mut Agent, goal: &str, max_replans: usize) -> Result<bool> {
    // TODO: `plan(agent, text)?` asks the model for a list of steps, and `do_step` does one.
    // The planner knows only the text that you give it. For a new plan, give it the goal and
    // every step so far, each with its report.
    Ok(false)
}

/// Runs the agent on one step. Returns its report, which starts with FAILED if the step failed.
fn do_step(agent: &mut Agent, goal: &str, step: &str) -> Result<String> {
    eprintln!("[Doing] {step}");
    let ending = "Then reply `DONE: the result` or `FAILED: the reason`.";
    let task = format!("Goal: {goal}\nDo only this step now: {step}\n{ending}");

    let report = match agent.run(&task) {
        Outcome::Answered(answer) => answer,
        Outcome::StepLimit(_) => "FAILED: it took too many steps".to_string(),
        other => return Err(format!("the run ended early: {other:?}").into()),
    };
    eprintln!("[Report] {}", miniagent::console::harmless(&report));
    Ok(report)
}

#[cfg(test)]
mod checks;
