//! Runs the agent that `cargo lesson new` writes, as its own `--demo` does.

#[allow(dead_code)] // the template has a `main` of its own
#[path = "template/src/main.rs"]
mod project;

use lesson_jail::Approval;
use lesson_kit::{Lesson, heading, show_turn};
use lesson_streaming::StopFlag;
use miniagent::{Result, console::Console};
use project::{build_agent, stand_in::StandIn};
use std::{process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(26, "With it, runs the agent that `cargo lesson new` writes.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    let mut agent = build_agent(&lesson.config, lesson.client()?, &StopFlag::default(), approval)?;
    agent.hooks.push(Box::new(Console));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let stop = StopFlag::default();
    let mut agent = build_agent(&lesson.config, Arc::new(StandIn), &stop, Approval::nobody())?;
    agent.hooks.push(Box::new(Console));

    heading("A new project, with no model");
    show_turn(&mut agent, "Hello");
    show_turn(&mut agent, r#"count_words {"text": "fresh green tea"}"#);

    eprintln!("\nMake this project yours: cargo lesson new ../my-agent");
    Ok(())
}
