//! `cargo lesson run 6`: your `carry_out`, on a job whose first plan is a wrong guess.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, call, say};
use miniagent::console::{report, show};
use miniagent::{Agent, Model, OnText, Outcome, Reply, Request, Result, Role, json};
use std::{fs, process::ExitCode, sync::Arc};

const GOAL: &str = "Add up March's expenses and save the total in total.txt";
const MAX_REPLANS: usize = 2;

fn main() -> ExitCode {
    Lesson::new(6, "Your code works through the plan.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the script follows only its own task. Add --live to give yours".into());
    }
    let jail = lesson.config.jail()?;
    fs::write(jail.resolve("march.csv")?, "rent,900\ntea,340\ncups,60")?;
    let mut agent = lesson.agent(Arc::new(ShowPlans(Scripted::from_fn(script))))?;

    eprintln!("You> {GOAL}");
    turn(&mut agent, GOAL);
    let saved = fs::read_to_string(jail.resolve("total.txt")?).unwrap_or("missing".to_string());
    println!("=> total.txt: {saved}");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(Arc::new(ShowPlans(lesson.client()?)))?;
    agent.use_planner = false; // or the core would make a plan for each step of your plan
    lesson.chat_with(&mut agent, turn)
}

fn turn(agent: &mut Agent, goal: &str) -> u8 {
    let outcome = match learner::carry_out(agent, goal, MAX_REPLANS) {
        Ok(true) => Outcome::Answered("The plan is finished.".to_string()),
        Ok(false) => Outcome::Stopped("carry_out gave up".to_string()),
        Err(error) => Outcome::from_error(error),
    };
    report(&outcome)
}

/// A request with no tools is the planner's. This wrapper prints the reply to it.
struct ShowPlans(Arc<dyn Model>);

impl Model for ShowPlans {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let reply = self.0.chat(request, on_text)?;
        if request.tools.is_empty() {
            for line in reply.message.content.lines() {
                show("Plan", line);
            }
        }
        Ok(reply)
    }
}

fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there is no question")?;
    if request.tools.is_empty() {
        // It guesses the file's name, until you tell it what the failed step found.
        let file = if last.content.contains("march.csv") { "march.csv" } else { "expenses.csv" };
        return Ok(say(&format!("1. Read {file}\n2. Add the amounts\n3. Write total.txt")));
    }

    let read = |name| call("read_file", json!({"path": name}));
    let text = last.content.as_str();
    let reply = match last.role {
        Role::Tool if text.starts_with("Error:") => call("list_dir", json!({"path": "."})),
        Role::Tool if text == "march.csv" => say("FAILED: the only file is march.csv"),
        Role::Tool => say(&format!("DONE: {}", text.replace('\n', " "))),
        _ if text.contains("now: Read expenses.csv") => read("expenses.csv"),
        _ if text.contains("now: Read march.csv") => read("march.csv"),
        _ if text.contains("now: Add") => add_up(request),
        _ if text.contains("now: Write") => save(request),
        _ => say("FAILED: that is not a step of the plan"),
    };
    Ok(reply)
}

/// Whether an earlier step's result holds these words.
fn has_seen(request: &Request, words: &str) -> bool {
    let mut results = request.messages.iter().filter(|message| message.role == Role::Tool);
    results.any(|result| result.content.contains(words))
}

fn add_up(request: &Request) -> Reply {
    if !has_seen(request, "rent,900") {
        return say("FAILED: I have not read the amounts");
    }
    call("calculator", json!({"expression": "900+340+60"}))
}

fn save(request: &Request) -> Reply {
    if !has_seen(request, "1300") {
        return say("FAILED: I have no total");
    }
    call("write_file", json!({"path": "total.txt", "content": "1300"}))
}
