//! `cargo lesson run 2`: an agent with your `stock` tool.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod score;

use learner::Stock;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Reply, Request, Result, Role, Value, json};
use std::process::ExitCode;

const QUESTION: &str = "how many tins of ";

fn main() -> ExitCode {
    Lesson::new(2, "The agent has your stock tool.")
        .option("--score", "with a real model, count its right calls on six questions")
        .start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.has("--score") {
        return Err("a script cannot judge your words. Add --local or --live".into());
    }
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    agent.tools.add(Stock);

    if let Some(task) = &lesson.task {
        show_turn(&mut agent, task);
        return Ok(());
    }
    show_turn(&mut agent, "How many tins of sencha do we have?");
    show_turn(&mut agent, "How many tins of matcha do we have?");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.tools.add(Stock);
    if lesson.has("--score") {
        score::score(&agent)?;
        return Ok(0);
    }
    lesson.chat(&mut agent)
}

/// Like a real model, the script knows only what your spec and your results tell it.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there is no question")?;
    if last.role == Role::Tool {
        return Ok(answer_from(&last.content));
    }

    let question = last.content.to_lowercase();
    let Some((_, rest)) = question.split_once(QUESTION) else {
        return Ok(say("The script follows only \"How many tins of TEA?\" For more, add --live."));
    };
    let tea = rest.split([' ', '?', '.']).next().unwrap_or_default();

    let takes_tea = |spec: &&Value| spec["parameters"]["properties"]["tea"].is_object();
    match request.tools.iter().find(takes_tea) {
        Some(spec) => Ok(call(spec["name"].as_str().unwrap_or_default(), json!({"tea": tea}))),
        None => Ok(say("I can't tell. None of my tools has an argument named tea.")),
    }
}

fn answer_from(result: &str) -> Reply {
    if result.trim().is_empty() {
        return say("The tool told me nothing.");
    }
    if !result.starts_with("Error:") {
        return say(&format!("We have {result}."));
    }

    let mut named = vec!["jasmine", "oolong", "sencha"];
    named.retain(|tea| result.contains(tea));
    if named.is_empty() {
        return say("That failed, and the error does not say what I could try.");
    }
    say(&format!("We don't sell that tea. We sell {}.", named.join(", ")))
}
