//! `cargo lesson run 11`: your limit, around an agent that would read a whole year of ledgers.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod ledgers;

use learner::Limited;
use lesson_common::lock;
use lesson_kit::{Lesson, Scripted};
use miniagent::console::{report, show};
use miniagent::{Agent, Model, Result};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

const LIMIT: u64 = 3000;

fn main() -> ExitCode {
    Lesson::new(11, "Your wrapper limits the agent to 3000 tokens.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    ledgers::write_ledgers(&lesson.config.jail()?)?;
    let (mut agent, spent) = limited_agent(lesson, Scripted::from_fn(ledgers::read_on))?;

    eprintln!("You> {}", ledgers::TASK);
    turn(&mut agent, ledgers::TASK, &spent);
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let (mut agent, spent) = limited_agent(lesson, lesson.client()?)?;
    lesson.chat_with(&mut agent, |agent, task| turn(agent, task, &spent))
}

fn limited_agent(lesson: &Lesson, inner: Arc<dyn Model>) -> Result<(Agent, Arc<Mutex<u64>>)> {
    let spent = Arc::new(Mutex::new(0));
    let model = Limited { inner, limit: LIMIT, spent: spent.clone() };
    Ok((lesson.agent(Arc::new(model))?, spent))
}

fn turn(agent: &mut Agent, task: &str, spent: &Mutex<u64>) -> u8 {
    let status = report(&agent.run(task));
    show("Budget", &format!("your wrapper counted {} tokens", lock(spent)));
    status
}
