//! Puts your `edit_file` in an agent: `cargo lesson run 15`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Agent, Model, Reply, Request, Result, Role, console::show, json};
use std::{fs, process::ExitCode, sync::Arc};

const ORDERS: &str = "order,status\r\n1,due\r\n2,due\r\n";

fn main() -> ExitCode {
    Lesson::new(15, "The agent edits files with your edit_file.").start_run(offline, live)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let jail = lesson.config.jail()?;
    let mut agent = lesson.agent(model)?;
    lesson_workspace::add_tools(&mut agent.tools, &jail);
    agent.tools.by_name.remove("apply_patch"); // so that every edit goes through your code
    agent.tools.add(learner::EditFile(jail));
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = agent(lesson, lesson.client()?)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let path = lesson.config.jail()?.root.join("orders.csv");
    fs::write(&path, ORDERS)?;
    show("Before", &format!("{ORDERS:?}"));

    let mut agent = agent(lesson, Scripted::from_fn(script))?;
    show_turn(&mut agent, "Order 2 has been paid. Update orders.csv.");
    show("After", &format!("{:?}", fs::read_to_string(path)?));
    Ok(())
}

/// Quotes too little at first, and quotes the whole line if the tool refuses.
fn script(request: &Request) -> Result<Reply> {
    let edit = |old, new| {
        call("edit_file", json!({"path": "orders.csv", "old_text": old, "new_text": new}))
    };
    let results = request.messages.iter().filter(|message| message.role == Role::Tool);
    let results: Vec<&str> = results.map(|message| message.content.as_str()).collect();

    Ok(match results.as_slice() {
        [] => edit("due", "paid"),
        [.., last] if !last.starts_with("Error") => say("Order 2 is marked as paid."),
        [_] => edit("2,due\n", "2,paid\n"),
        _ => say("I could not change the file: edit_file refused both of my quotes."),
    })
}
