//! Plan-and-execute: our code holds the plan, and gives the agent one step at a time.
//! It wraps [`Agent::run`], so every tool, hook and limit applies to each step.

mod evidence;
mod step;

use evidence::{Evidence, run_and_watch, unused_file};
use miniagent::{Agent, Error, Event, Outcome, Result, Role, Stop};
use miniagent::{executor::clip, hook::emit, planner};
use std::collections::VecDeque;
use step::{Verdict, judge};

/// Each step is a whole run, so the model must not choose how many there are.
const MAX_PLAN_STEPS: usize = 20;
/// Every later prompt repeats a step's report, so we keep only this many bytes of it.
const REPORT_BYTES: usize = 1000;
const REPLAN: &str = "Plan only what is left. Avoid what failed, and whatever the user refused.";

/// Plans, works through the steps, and plans the rest again when one fails.
#[derive(Clone, Copy, Debug)]
pub struct PlanAndExecute {
    max_replans: usize,
}

impl PlanAndExecute {
    /// After `max_replans` new plans, the next failure ends the task.
    pub fn new(max_replans: usize) -> PlanAndExecute {
        PlanAndExecute { max_replans }
    }

    /// Use this in place of `agent.run(goal)`. `progress` takes a label and a line
    /// of text, as [`miniagent::console::show`] does.
    pub fn run(&self, agent: &mut Agent, goal: &str, progress: impl FnMut(&str, &str)) -> Outcome {
        // If the core's planner stayed on, it would plan each step of our plan.
        let use_planner = agent.use_planner;
        agent.use_planner = false;
        let result = self.work(agent, goal, progress);
        agent.use_planner = use_planner;

        match result {
            Ok(outcome) => outcome,
            Err(error) => {
                // This ending came between two runs, so the hooks have not heard of it.
                let outcome = Outcome::from_error(error);
                let _ = emit(&mut agent.hooks, Event::Finished(&outcome));
                outcome
            }
        }
    }

    fn work(
        &self,
        agent: &mut Agent,
        goal: &str,
        mut progress: impl FnMut(&str, &str),
    ) -> Result<Outcome> {
        // All that the planner and each step must know, even after the window moves.
        let mut record = opening(agent, goal);
        let Some(mut steps) = plan(agent, &record)? else {
            return Ok(agent.run(goal));
        };

        let mut evidence = Evidence::new();
        let mut done = 0;
        let mut replans = 0;

        while let Some(step) = steps.pop_front() {
            progress(&format!("Doing {}/{}", done + 1, done + 1 + steps.len()), &step);
            let prompt = step::prompt(&record, &step, &steps);
            let (outcome, calls) = run_and_watch(agent, &prompt);

            let mut verdict = judge(outcome, &calls);
            evidence.extend(calls);

            // "Done" is only the model's word. Check it where we can.
            if let Verdict::Done(_) = verdict
                && let Some(name) = unused_file(goal, &step, &evidence)
            {
                verdict = Verdict::Failed(format!("no tool call used {name}"));
            }

            match verdict {
                Verdict::Done(report) => {
                    progress("Done", &report);
                    record += &format!("\nDone: {step} ({})", clip(&report, REPORT_BYTES));
                    done += 1;
                }
                Verdict::Failed(reason) => {
                    progress("Failed", &reason);
                    record += &format!("\nFailed: {step} ({})", clip(&reason, REPORT_BYTES));
                    if replans == self.max_replans {
                        return Err(give_up("no re-plan is left", &record));
                    }

                    replans += 1;
                    progress("Re-plan", &format!("{replans} of {}", self.max_replans));
                    match plan(agent, &format!("{record}\n{REPLAN}"))? {
                        Some(new_steps) => steps = new_steps,
                        None => return Err(give_up("no new plan came", &record)),
                    }
                }
                Verdict::Ended(outcome) => return Ok(outcome),
            }
        }
        Ok(agent.run(&format!("{record}\nThe plan is finished. Give the user the final answer.")))
    }
}

/// The planner sees no history. But a goal such as "now do April" needs the last answer.
fn opening(agent: &Agent, goal: &str) -> String {
    match agent.memory.messages.last() {
        Some(last) if last.role == Role::Assistant => {
            format!("Your last answer: {}\nGoal: {goal}", clip(&last.content, REPORT_BYTES))
        }
        _ => format!("Goal: {goal}"),
    }
}

/// Calls the core's planner, and tells the hooks. `None` means no usable plan.
fn plan(agent: &mut Agent, request: &str) -> Result<Option<VecDeque<String>>> {
    let problem = match planner::plan(agent, request) {
        Ok(steps) if steps.len() <= MAX_PLAN_STEPS => {
            emit(&mut agent.hooks, Event::Plan(&steps))?;
            return Ok(Some(steps.into()));
        }
        Ok(steps) => format!("{} steps is over the limit of {MAX_PLAN_STEPS}", steps.len()),
        Err(error) if error.is::<Stop>() => return Err(error),
        Err(error) => error.to_string(),
    };

    emit(&mut agent.hooks, Event::Warning(&format!("no plan: {problem}")))?;
    Ok(None)
}

/// Finished steps cannot be undone, so the user is told which they were.
fn give_up(why: &str, record: &str) -> Error {
    Stop(format!("a step failed, and {why}.\n{record}")).into()
}
