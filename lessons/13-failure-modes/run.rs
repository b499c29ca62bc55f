//! `cargo lesson run 13`: the trace to diagnose, and then the same question to your agent.

mod customer;
#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, heading, show_turn};
use lesson_tracing::{Recording, Trace};
use miniagent::console::show;
use miniagent::{Agent, Model, Result};
use std::{fs, process::ExitCode, sync::Arc};

const UNSEEN: &[u8] = include_bytes!("recorded/exercise.jsonl");

fn main() -> ExitCode {
    Lesson::new(13, "With --live, your model uses your agent's tool.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;

    heading("The wrong answer, recorded from granite-4.0-350m. The shop has 14 tins");
    let recording = Recording::parse(UNSEEN)?;
    eprintln!("{}", recording.outline());
    let page = lesson.kept_folder()?.join("exercise.html");
    fs::write(&page, recording.html())?;
    show("Trace", &format!("for every request in full, open {}", page.display()));
    show("Your diagnosis", &format!("{:?}", learner::CAUSE));

    heading("The same question to your agent, with a scripted model");
    show_turn(&mut agent(lesson, Scripted::from_fn(customer::model))?, customer::QUESTION);
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = agent(lesson, lesson.client()?)?;
    let trace = Trace::create_in(&lesson.folder, &lesson.config)?;
    trace.attach(&mut agent, "function-calling");
    show("Trace", &format!("cargo lesson 10 --view {}", trace.path().display()));
    lesson.chat(&mut agent)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    learner::set_up(&mut agent);
    Ok(agent)
}
