//! `cargo lesson run 3`: an agent whose only window is your hook.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::KeepRecent;
use lesson_kit::{Lesson, Scripted, show_turn};
use miniagent::console::show;
use miniagent::model::demo::DemoModel;
use miniagent::{Agent, Hook, Message, Model, Result, Role};
use std::{process::ExitCode, sync::Arc};

const SIZE: usize = 5;

fn main() -> ExitCode {
    Lesson::new(3, "Your hook keeps the last five messages.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        show("Demo", "The script can only do sums. For any other task, add --live.");
    }
    // `Scripted` refuses a bad history, as a strict server does.
    let model = Scripted::from_fn(|request| DemoModel.chat(request, &mut |_| Ok(())));
    let mut agent = agent(lesson, model)?;

    show_turn(&mut agent, "Compute 12*4");
    show_turn(&mut agent, lesson.task.as_deref().unwrap_or("Compute 9*7"));
    eprintln!("=> Memory holds {} messages.", agent.memory.messages.len());
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut agent(lesson, lesson.client()?)?)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    agent.window = usize::MAX; // this switches the core's own window off
    agent.hooks.push(Box::new(KeepRecent { size: SIZE }));
    agent.hooks.push(Box::new(ShowRoles));
    Ok(agent)
}

/// It comes after your hook, so it sees what your hook left.
struct ShowRoles;

impl Hook for ShowRoles {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        let roles: Vec<Role> = messages.iter().map(|message| message.role).collect();
        show("Sent", &format!("{roles:?}"));
        Ok(())
    }
}
