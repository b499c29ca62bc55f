//! Plan-and-execute: our code holds the plan, and hands the agent one step of it at a time.
//! It wraps [`Agent::run`], so every tool, hook and limit applies to each step.

mod step;

use miniagent::{Agent, Event, Outcome, Result, Role, Stop, executor::clip, hook::emit, planner};
use std::collections::VecDeque;
use step::{Verdict, judge};

/// Each step is a whole run, so a model must not get to choose how many there are.
const MAX_PLAN_STEPS: usize = 20;
/// Every later prompt repeats a step's report, so only this many bytes of it are kept.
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

    /// Use this in place of `agent.run(goal)`. `progress` takes a label and a line of text, as
    /// [`miniagent::console::show`] does.
    pub fn run(&self, agent: &mut Agent, goal: &str, progress: impl FnMut(&str, &str)) -> Outcome {
        // Left on, the core's planner would make a plan for each step of our plan.
        let use_planner = std::mem::replace(&mut agent.use_planner, false);
        let outcome = self.work(agent, goal, progress).unwrap_or_else(|error| {
            let outcome = match error.downcast_ref() {
                Some(Stop(reason)) => Outcome::Stopped(reason.clone()),
                None => Outcome::Failed(error.to_string()),
            };
            // This ending came between two runs, so the hooks have not heard of it.
            let _ = emit(&mut agent.hooks, Event::Finished(&outcome));
            outcome
        });
        agent.use_planner = use_planner;
        outcome
    }

    fn work(
        &self,
        agent: &mut Agent,
        goal: &str,
        mut progress: impl FnMut(&str, &str),
    ) -> Result<Outcome> {
        // All that the planner and each step need to know, whatever the window has dropped.
        let mut record = opening(agent, goal);
        let Some(mut steps) = plan(agent, &record)? else { return Ok(agent.run(goal)) };
        let (mut done, mut replans) = (0, 0);
        while let Some(step) = steps.pop_front() {
            progress(&format!("Doing {}/{}", done + 1, done + 1 + steps.len()), &step);
            let outcome = agent.run(&step::prompt(&record, &step, &steps));
            match judge(outcome, &agent.memory.messages) {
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
                    let request = format!("{record}\n{REPLAN}");
                    steps = plan(agent, &request)?.ok_or(give_up("no new plan came", &record))?;
                }
                Verdict::Ended(outcome) => return Ok(outcome),
            }
        }
        Ok(agent.run(&format!("{record}\nThe plan is finished. Give the user the final answer.")))
    }
}

/// The planner sees no history, and a goal such as "now do April" leans on the last answer.
fn opening(agent: &Agent, goal: &str) -> String {
    match agent.memory.messages.last().filter(|last| last.role == Role::Assistant) {
        Some(last) => {
            format!("Your last answer: {}\nGoal: {goal}", clip(&last.content, REPORT_BYTES))
        }
        None => format!("Goal: {goal}"),
    }
}

/// The core's planner, with the hooks told what came of it. `None` means no usable plan.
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

/// The finished steps have left their mark on the world, so the user is told which they were.
fn give_up(why: &str, record: &str) -> miniagent::Error {
    Stop(format!("a step failed, and {why}.\n{record}")).into()
}
