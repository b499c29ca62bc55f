//! Puts your `exec` in an agent: `cargo lesson run 16`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

mod checkout;

use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use miniagent::{Agent, Model, Reply, Request, Result, Role, console::show, json};
use std::{process::ExitCode, sync::Arc, time::Duration};

const SLOW: &str = if cfg!(windows) {
    "echo Brewing & ping -n 20 127.0.0.1 >nul"
} else {
    "echo Brewing; sleep 20"
};

fn main() -> ExitCode {
    Lesson::new(16, "The agent runs commands with your exec.").start_run(offline, live)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>, seconds: u64) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    let limit = Duration::from_secs(seconds);
    agent.tools.add(learner::Exec { jail: lesson.config.jail()?, limit });
    show("Limit", &format!("{seconds} s for each command. Your exec has no sandbox."));
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = agent(lesson, lesson.client()?, 120)?;
    checkout::create(&lesson.config.jail()?)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    heading("A command that is too slow");
    show_turn(&mut agent(lesson, Scripted::from_fn(script), 2)?, "Brew some tea.");

    heading("Your exec carries a fix through");
    checkout::create(&lesson.config.jail()?)?;
    show_turn(&mut agent(lesson, Scripted::from_fn(checkout::script), 120)?, checkout::TASK);
    Ok(())
}

/// Tries a slow command, and then a quick one if the first was ended on time.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there are no messages")?;
    if last.role != Role::Tool {
        return Ok(call("exec", json!({"command": SLOW})));
    }

    Ok(match last.content.as_str() {
        text if text.contains("Timed out") => call("exec", json!({"command": "echo Instant tea"})),
        text if text.contains("Instant tea") => say("Brewing was too slow, so I made instant tea."),
        text if text.starts_with("Error") => say("I could not run the command."),
        _ => say("The slow command was not ended on time."),
    })
}
