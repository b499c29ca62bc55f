//! A child's life, on its own thread.

use crate::{Child, Phase, Progress, Subagents, stop_reason};
use lesson_streaming::StopFlag;
use miniagent::{Event, Hook, Jail, Outcome, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

const CHILD_PROMPT: &str = "\n\nYou are a subagent, and nobody can answer your questions. Your \
    last message is all that is passed on: put the whole result in it, in under 1,000 words, and \
    name your files.";

/// However the child ends, even before it begins or in a panic, it goes through [`finish`].
pub(crate) fn start(pool: &Subagents, child: Child, folder: Jail, stop: StopFlag) {
    let (shared, copy) = (pool.clone(), child.clone());
    let work = move || {
        let outcome = match catch_unwind(AssertUnwindSafe(|| run(&shared, &copy, &folder, &stop))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(error)) => Outcome::Failed(error.to_string()),
            Err(_) => Outcome::Failed("the subagent crashed".to_string()),
        };
        finish(&shared, copy, outcome, stop.is_stopped());
    };
    let announced = (pool.watch)(&child, Progress::Spawned);
    if let Err(error) = announced.and_then(|()| Ok(thread::Builder::new().spawn(work)?)) {
        finish(pool, child, Outcome::Failed(error.to_string()), false);
    }
}

/// Frees the child's place, and lets its parent find out.
fn finish(pool: &Subagents, child: Child, outcome: Outcome, cancelled: bool) {
    let mut child = update(pool, &child.task_id, |_| {}).unwrap_or(child);
    note_ending(&mut child, outcome, cancelled);
    let _ = (pool.watch)(&child, Progress::Ended); // there is nothing left to end

    let mut state = pool.state();
    state.running.remove(&child.task_id);
    if let Ok(listed) = state.find(&child.task_id) {
        // If the conversation was cleared meanwhile, nobody is owed this result.
        *listed = Child { delivered: listed.delivered, ..child.clone() };
    }
    drop(state);
    pool.ended.notify_all();
    let _ = (pool.watch)(&child, Progress::Ready);
}

fn run(pool: &Subagents, child: &Child, folder: &Jail, stop: &StopFlag) -> Result<Outcome> {
    // A new agent has an empty memory. It is given no `spawn`, so the family stays one level deep.
    let mut agent = (pool.build)(folder, stop)?;
    agent.system_prompt += CHILD_PROMPT;
    pool.parent.budget.attach(&mut agent);
    stop.attach(&mut agent);
    agent.hooks.push(Box::new(pool.parent.approval.unattended()));
    agent.hooks.push(Box::new(Reporter { pool: pool.clone(), task_id: child.task_id.clone() }));

    let child = update(pool, &child.task_id, |child| child.phase = Phase::Running)?;
    (pool.watch)(&child, Progress::Running)?;
    Ok(agent.run(&child.task))
}

fn note_ending(child: &mut Child, outcome: Outcome, cancelled: bool) {
    child.stop_reason = Some(stop_reason(&outcome).to_string());
    child.phase = Phase::Error;
    match outcome {
        Outcome::Answered(answer) => {
            (child.phase, child.final_content) = (Phase::Done, Some(answer))
        }
        _ if cancelled => child.phase = Phase::Cancelled,
        Outcome::StepLimit(steps) => child.error = Some(format!("no answer after {steps} steps")),
        Outcome::Stopped(why) | Outcome::Failed(why) => child.error = Some(why),
        other => child.error = Some(format!("{other:?}")),
    }
}

/// Changes a child under the lock, and returns a copy to use outside it.
fn update(pool: &Subagents, task_id: &str, change: impl FnOnce(&mut Child)) -> Result<Child> {
    let mut state = pool.state();
    let child = state.find(task_id)?;
    change(child);
    Ok(child.clone())
}

/// Keeps a child's steps and tokens up to date, and passes its events on.
struct Reporter {
    pool: Subagents,
    task_id: String,
}

impl Hook for Reporter {
    fn watch(&mut self, event: Event) -> Result<()> {
        let child = update(&self.pool, &self.task_id, |child| match event {
            Event::Step(number) => child.steps = number,
            Event::Replied(reply) => {
                let usage = reply.usage.unwrap_or_default();
                child.usage.prompt_tokens += usage.prompt_tokens;
                child.usage.completion_tokens += usage.completion_tokens;
            }
            _ => {}
        })?;
        (self.pool.watch)(&child, Progress::Event(event))
    }
}
