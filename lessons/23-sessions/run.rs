//! Your `save_step` and `load`, as the memory of an agent.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use miniagent::console::show;
use miniagent::{Agent, Event, Hook, Memory, Model, Reply, Request, Result, Role, json};
use rusqlite::Connection;
use std::{process::ExitCode, sync::Arc};

const SESSION: &str = "stock";

const TABLE: &str =
    "CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session TEXT, body TEXT)";

/// Plays a disk that fills up after a call is stored, and before its result is.
const FULL_DISK: &str = "CREATE TRIGGER full_disk BEFORE INSERT ON messages
    WHEN new.body LIKE '%tool_call_id%' BEGIN SELECT RAISE(ABORT, 'the disk is full'); END";

fn main() -> ExitCode {
    Lesson::new(23, "With it, your code stores a real chat.").start_run(offline, live)
}

/// The hook that gives each finished step to your code.
struct Saver(Connection);

impl Hook for Saver {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Committed(step) => learner::save_step(&mut self.0, SESSION, step)?,
            Event::Cleared => self.0.execute_batch("DELETE FROM messages")?,
            _ => {}
        }
        Ok(())
    }
}

fn open_database(lesson: &Lesson) -> Result<Connection> {
    let database = Connection::open(lesson.folder.join("exercise.db"))?;
    database.execute_batch(TABLE)?;
    Ok(database)
}

/// A new agent, as after a restart. It knows only what your `load` gives it.
fn start_agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let database = open_database(lesson)?;
    let messages = learner::load(&database, SESSION)?;
    show("Loaded", &format!("{} messages", messages.len()));

    let mut agent = lesson.agent(model)?;
    let memory = Memory::from_messages(messages);
    agent.memory = memory.map_err(|error| format!("the stored session is damaged: {error}"))?;
    agent.hooks.push(Box::new(Saver(database)));
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = start_agent(lesson, lesson.client()?)?;
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let model = Scripted::from_fn(script);

    heading("A chat, until the disk is full");
    let mut agent = start_agent(lesson, model.clone())?;
    show_turn(&mut agent, "Compute 12*8.5");
    open_database(lesson)?.execute_batch(FULL_DISK)?;
    show_turn(&mut agent, "Compute 20*8.5");

    heading("After a restart");
    let mut agent = start_agent(lesson, model)?;
    show_turn(&mut agent, "What have we computed?");
    Ok(())
}

fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("an empty request")?;
    if let Some(sum) = last.content.strip_prefix("Compute ") {
        return Ok(call("calculator", json!({"expression": sum})));
    }

    let mut results = Vec::new();
    for message in &request.messages {
        if message.role == Role::Tool {
            results.push(message.content.as_str());
        }
    }
    Ok(say(&format!("The results so far: [{}]", results.join(", "))))
}
