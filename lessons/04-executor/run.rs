//! `cargo lesson run 4`: an agent whose calls all go through your executor.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::MyExecutor;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Reply, Request, Result, Role, json};
use std::process::ExitCode;

fn main() -> ExitCode {
    Lesson::new(4, "Your executor runs every call.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the script follows only its own task. Add --live to give yours".into());
    }
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    agent.executor = Box::new(MyExecutor);
    show_turn(&mut agent, "What do 4 tins at 12 cost?");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.executor = Box::new(MyExecutor);
    lesson.chat(&mut agent)
}

/// It makes two mistakes, and recovers from each only if your error tells it how.
fn script(request: &Request) -> Result<Reply> {
    let mut results = Vec::new();
    for message in &request.messages {
        if message.role == Role::Tool {
            results.push(message.content.to_lowercase());
        }
    }

    let reply = match &results[..] {
        [] => call("multiply", json!({"a": 12, "b": 4})),
        [first] if first.contains("calculator") => with_broken_json(),
        [_, second] if second.contains("json") => call("calculator", json!({"expression": "12*4"})),
        [_, _, total] if !total.starts_with("error") => say(&format!("They cost {total}.")),
        _ => say("I give up. That result does not say what I should do next."),
    };
    Ok(reply)
}

fn with_broken_json() -> Reply {
    let mut reply = call("calculator", json!({}));
    reply.message.tool_calls[0].function.arguments = "{12*4}".to_string();
    reply
}
