//! `cargo lesson run 10`: your wrapper records the model's calls, and our hook records the rest.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod prices;

use lesson_kit::{Lesson, Scripted, heading, show_turn};
use lesson_tracing::{Recording, Trace};
use miniagent::{Agent, Model, Result, console::show};
use std::{process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(10, "Your wrapper writes the trace's `model` rows.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    prices::write(&lesson.config.jail()?)?;

    let (mut agent, trace) = traced_agent(lesson, Scripted::from_fn(prices::script))?;
    show_turn(&mut agent, prices::TASK);
    show_trace(&trace)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let (mut agent, trace) = traced_agent(lesson, lesson.client()?)?;
    let status = lesson.chat(&mut agent)?;
    show_trace(&trace)?;
    Ok(status)
}

fn traced_agent(lesson: &Lesson, inner: Arc<dyn Model>) -> Result<(Agent, Trace)> {
    let trace = Trace::create_in(&lesson.kept_folder()?, &lesson.config)?;
    let mut agent = lesson.agent(Arc::new(learner::Recorded { inner, trace: trace.clone() }))?;
    agent.hooks.push(Box::new(trace.clone()));
    Ok((agent, trace))
}

fn show_trace(trace: &Trace) -> Result<()> {
    heading("Your trace");
    let recording = Recording::open(trace.path())?;
    eprintln!("{}", recording.outline());

    show("Trace", &recording.totals().to_string());
    show("Trace", &format!("open {}", recording.export(trace.path())?.display()));
    Ok(())
}
