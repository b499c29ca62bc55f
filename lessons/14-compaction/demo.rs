mod long_day;

use lesson_common::tokens::estimate_request;
use lesson_compaction::Compaction;
use lesson_kit::{Lesson, Scripted, heading};
use long_day::{assistant, quiet_agent, summariser};
use miniagent::{Request, Result};
use std::process::ExitCode;

fn main() -> ExitCode {
    Lesson::new(14, "With --live, it summarises a chat near CONTEXT_TOKENS.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    Compaction::from_config(agent.model.clone(), &lesson.config)?.attach(&mut agent);
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("A long day, with the window");
    long_day::play(&mut quiet_agent(lesson, Scripted::from_fn(assistant))?);

    heading("The same day, with compaction at 2000 tokens");
    let model = Scripted::from_fn(assistant);
    let mut agent = quiet_agent(lesson, model.clone())?;
    Compaction::new(Scripted::from_fn(summariser), 2000)?.attach(&mut agent);
    long_day::play(&mut agent);
    describe(&model.requests());
    eprintln!("Messages in memory: {}", agent.memory.messages.len());

    heading("And when the summariser is down");
    let mut agent = quiet_agent(lesson, Scripted::from_fn(assistant))?;
    Compaction::new(Scripted::from_fn(|_| Err("busy".into())), 2000)?.attach(&mut agent);
    long_day::play(&mut agent);
    Ok(())
}

fn describe(requests: &[Request]) {
    let largest = requests.iter().map(estimate_request).max().unwrap_or(0);
    eprintln!("Largest request: about {largest} tokens");

    let mut extending = 0;
    for pair in requests.windows(2) {
        if pair[1].messages.starts_with(&pair[0].messages) {
            extending += 1;
        }
    }
    eprintln!("Requests that extend the one before: {extending} of {}", requests.len() - 1);
}
