//! `cargo lesson run 14`: your `compact`, in a hook, through a long day at the shop.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod long_day;

use lesson_kit::{Lesson, Scripted};
use miniagent::{Agent, Event, Hook, Message, Model, Result, console::show};
use std::{process::ExitCode, sync::Arc};

/// The turns that stay word for word.
const KEEP: usize = 2;

fn main() -> ExitCode {
    Lesson::new(14, "With --live, your function summarises a chat once it passes 10 messages.")
        .start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the scripted model knows only its own task. Add --live to give yours".into());
    }

    // This model's context holds 50 messages.
    let model = Scripted::from_fn(|request| match request.messages.len() {
        0..=50 => long_day::assistant(request),
        count => Err(format!("{count} messages do not fit in the scripted model").into()),
    });
    let mut agent = Agent::new(model);
    attach(&mut agent, Scripted::from_fn(long_day::summariser), 40);
    long_day::play(&mut agent);
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    attach(&mut agent, lesson.client()?, 10);
    lesson.chat(&mut agent)
}

fn attach(agent: &mut Agent, model: Arc<dyn Model>, most_messages: usize) {
    agent.window = usize::MAX;
    agent.hooks.push(Box::new(Shorten { model, most_messages, request: Vec::new(), seen: 0 }));
}

/// Keeps the request from one step to the next, so that each summary is made only once.
struct Shorten {
    model: Arc<dyn Model>,
    most_messages: usize,
    request: Vec<Message>,
    /// How many of the agent's messages have been added to `request`.
    seen: usize,
}

impl Hook for Shorten {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        self.request.extend_from_slice(&messages[self.seen..]);
        self.seen = messages.len();

        let before = self.request.len();
        if before > self.most_messages {
            self.request = learner::compact(self.model.as_ref(), &self.request, KEEP)?;
            show("Compact", &format!("{before} messages became {}", self.request.len()));
        }
        *messages = self.request.clone();
        Ok(())
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Cleared = event {
            self.request.clear();
            self.seen = 0;
        }
        Ok(())
    }
}
