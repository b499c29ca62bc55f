//! `cargo lesson run 14`: your `compact`, in a hook, through a long day at the shop.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod long_day;

use lesson_kit::{Lesson, Scripted};
use miniagent::console::{print_error, show};
use miniagent::{Agent, Event, Hook, Message, Model, Result, guards};
use std::{process::ExitCode, sync::Arc};

/// The turns that stay word for word.
const KEEP: usize = 2;

fn main() -> ExitCode {
    Lesson::new(14, "With --live, your model writes the summaries. Add -i for a chat of your own.")
        .start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    play(lesson, Scripted::from_fn(long_day::summariser))?;
    show("Note", "a script wrote these summaries. To test your wording, add --local or --live");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let model = guards::around(lesson.client()?, Box::new(show));
    if lesson.task.is_some() || lesson.has("-i") {
        let mut agent = lesson.agent(lesson.client()?)?;
        attach(&mut agent, model, 10);
        return lesson.chat(&mut agent);
    }

    show("Note", "your model writes the summaries, and a script plays the shop's assistant");
    if play(lesson, model)? {
        show("Verdict", "your summary kept the rule");
        return Ok(0);
    }
    show("Verdict", "the rule did not reach the assistant. Tell the model what to keep");
    Ok(1)
}

/// The long day, with `summariser` behind your `compact`. Returns whether the rule survived.
fn play(lesson: &Lesson, summariser: Arc<dyn Model>) -> Result<bool> {
    let model = Scripted::from_fn(|request| match request.messages.len() {
        0..=50 => long_day::assistant(request),
        count => Err(format!("{count} messages do not fit in the scripted model").into()),
    });
    let mut agent = long_day::quiet_agent(lesson, model)?;
    attach(&mut agent, summariser, 44);
    Ok(long_day::play(&mut agent))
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
            let old_system = self.request[0].content.clone();
            self.request = learner::compact(self.model.as_ref(), &self.request, KEEP)?;
            show("Compact", &format!("{before} messages became {}", self.request.len()));

            let system = self.request.first().map_or("", |message| &message.content);
            let summary = system.strip_prefix(&old_system).unwrap_or(system);
            print_error(&format!("[Your summary] {}", summary.trim()));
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
