//! Your `delegate`, as the only way for an agent to reach its files.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod shop;

use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Agent, Model, Reply, Request, Result, Role, json};
use std::{process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(22, "With it, a real model gets your tool.").start_run(offline, live)
}

/// The child gets all the standard tools, and the parent gets only yours.
fn parent(lesson: &Lesson, model: Arc<dyn Model>, child_model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    let tools = std::mem::take(&mut agent.tools);
    agent.tools.add(learner::Delegate { model: child_model, tools });
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let workspace = lesson.config.jail()?;
    if !workspace.root.join("orders.csv").exists() {
        shop::write_orders(&workspace)?;
    }
    lesson.chat(&mut parent(lesson, lesson.client()?, lesson.client()?)?)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.as_ref().is_some_and(|task| task != shop::QUESTION) {
        return Err("the script can only count the tins. Add --live to give your own task".into());
    }
    shop::write_orders(&lesson.config.jail()?)?;

    let child_model = Scripted::from_fn(shop::count_tins);
    let mut agent = parent(lesson, Scripted::from_fn(pass_it_on), child_model)?;
    show_turn(&mut agent, shop::QUESTION);
    shop::show_size(&agent);
    Ok(())
}

/// Gives the question to your tool, and repeats what your tool returns.
fn pass_it_on(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("an empty request")?;
    if last.role == Role::User {
        return Ok(call("delegate", json!({"task": last.content})));
    }
    Ok(say(&format!("The tool says: {}", last.content)))
}
