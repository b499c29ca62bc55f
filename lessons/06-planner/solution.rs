//! Lesson 6's solution.

use miniagent::{Agent, Outcome, Result, planner::plan};
use std::collections::VecDeque;

/// Makes a plan for `goal`, and does its steps in order. Returns whether it reached the end.
/// After a failed step, a new plan replaces the steps that were left. That may happen at most
/// `max_replans` times in all.
pub fn carry_out(agent: &mut Agent, goal: &str, max_replans: usize) -> Result<bool> {
    // The planner sees no conversation. This text is all that it knows.
    let mut record = format!("Goal: {goal}");
    let mut steps = VecDeque::from(plan(agent, &record)?);
    let mut replans = 0;

    while let Some(step) = steps.pop_front() {
        let report = do_step(agent, goal, &step)?;
        record += &format!("\n{step}: {report}");

        if report.starts_with("FAILED") {
            if replans == max_replans {
                return Ok(false);
            }
            replans += 1;
            let request = format!("{record}\nPlan only what is left.");
            steps = VecDeque::from(plan(agent, &request)?);
        }
    }
    Ok(true)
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
