//! `cargo lesson run 5`: an agent whose only guard is your hook, on a model that is stuck.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::RepeatGuard;
use lesson_kit::{Lesson, Scripted, call, show_turn};
use miniagent::console::{Console, show};
use miniagent::{Agent, Model, Result, config::bare_agent, json};
use std::{fs, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(5, "Your hook is the agent's only guard.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the script follows only its own task. Add --live to give yours".into());
    }
    fs::write(lesson.config.jail()?.resolve("order.txt")?, "4 tins at 12")?;
    let stuck = Scripted::from_fn(|_| Ok(call("read_file", json!({"path": "order.txt"}))));

    show_turn(&mut agent(lesson, stuck.clone())?, "What is the total price in order.txt?");
    println!("=> {} requests", stuck.requests().len());
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    show("Workspace", lesson.config.get("FILE_BASE_DIR").unwrap_or_default());
    lesson.chat(&mut agent(lesson, lesson.client()?)?)
}

/// The standard agent has such a guard already, so we start from the bare one.
fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = bare_agent(&lesson.config, model)?;
    agent.hooks.push(Box::new(Console));
    agent.hooks.push(Box::new(RepeatGuard::default()));
    Ok(agent)
}
