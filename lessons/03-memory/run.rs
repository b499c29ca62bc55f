//! `cargo lesson run 3`: an agent with your hook, and the size of each request.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::ShortenOldResults;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::console::show;
use miniagent::model::demo::DemoModel;
use miniagent::{Agent, Hook, Message, Model, Reply, Request, Result, Role, json};
use std::{fs, process::ExitCode, sync::Arc};

const FIRST_TASK: &str = "How many lines does sales.txt have?";

fn main() -> ExitCode {
    Lesson::new(3, "Your hook edits every request.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        show("Demo", "The script can only do sums. For any other task, add --live.");
    }
    fs::write(lesson.config.jail()?.resolve("sales.txt")?, "sencha,2\n".repeat(500))?;
    let mut agent = agent(lesson, Scripted::from_fn(script))?;

    show_turn(&mut agent, FIRST_TASK);
    show_turn(&mut agent, lesson.task.as_deref().unwrap_or("Compute 9*7"));
    eprintln!("=> Memory holds {} bytes of results.", result_bytes(&agent.memory.messages));
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut agent(lesson, lesson.client()?)?)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    agent.hooks.push(Box::new(ShortenOldResults));
    agent.hooks.push(Box::new(ShowSize));
    Ok(agent)
}

/// It comes after your hook, so it sees what your hook left.
struct ShowSize;

impl Hook for ShowSize {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        show("Sent", &format!("{} bytes of results", result_bytes(messages)));
        Ok(())
    }
}

fn result_bytes(messages: &[Message]) -> usize {
    let mut bytes = 0;
    for message in messages {
        if message.role == Role::Tool {
            bytes += message.content.len();
        }
    }
    bytes
}

/// It counts the lines of the result that it is sent. After that first turn, it does sums.
fn script(request: &Request) -> Result<Reply> {
    match &request.messages[..] {
        [_system, _question] => Ok(call("read_file", json!({"path": "sales.txt"}))),
        [_system, _question, _call, result] => {
            Ok(say(&format!("It has {}.", result.content.lines().count())))
        }
        _ => DemoModel.chat(request, &mut |_| Ok(())),
    }
}
