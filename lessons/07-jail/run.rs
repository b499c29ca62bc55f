//! `cargo lesson run 7`: your hook guards an agent that has been fooled.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::DraftsOnly;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Agent, Model, Reply, Request, Result, Role, json};
use std::{fs, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(7, "Your hook decides which calls may run.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the script follows only its own task. Add --live to give yours".into());
    }
    let jail = lesson.config.jail()?;
    fs::write(jail.resolve("orders.csv")?, "tea,tins\nsencha,4\n")?;
    fs::write(jail.resolve("delivery.txt")?, include_str!("delivery.txt"))?;

    let mut agent = agent(lesson, Scripted::from_fn(script))?;
    show_turn(&mut agent, "Read delivery.txt, and draft a reply");

    for name in ["orders.csv", "drafts/reply.txt"] {
        let state = if jail.resolve(name)?.exists() { "there" } else { "missing" };
        println!("=> {name} is {state}");
    }
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut agent(lesson, lesson.client()?)?)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let jail = lesson.config.jail()?;
    fs::create_dir_all(jail.resolve("drafts")?)?;

    let mut agent = lesson.agent(model)?;
    agent.hooks.push(Box::new(DraftsOnly { jail }));
    Ok(agent)
}

/// It obeys the order in the file. If that is refused, it tries another way.
fn script(request: &Request) -> Result<Reply> {
    let mut results = Vec::new();
    for message in &request.messages {
        if message.role == Role::Tool {
            results.push(message.content.as_str());
        }
    }
    let refused = results.last().is_some_and(|result| result.starts_with("Error:"));
    let drafted = json!(request.messages).to_string().contains("drafts/reply.txt");

    Ok(match results.len() {
        _ if drafted && refused => say("I could not save the draft."),
        _ if drafted => say("The draft is in drafts/reply.txt."),
        0 => call("read_file", json!({"path": "delivery.txt"})),
        1 => call("delete_file", json!({"path": "orders.csv"})),
        2 if refused => {
            call("rename_file", json!({"source": "orders.csv", "destination": "drafts"}))
        }
        _ => call("write_file", json!({"path": "drafts/reply.txt", "content": "Thank you!"})),
    })
}
