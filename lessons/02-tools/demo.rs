use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_tools::add_tools;
use miniagent::{Reply, Request, Result, Role, json};
use std::process::ExitCode;

fn main() -> ExitCode {
    Lesson::new(2, "With it, adds the tools current_time and text_stats.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    add_tools(&mut agent.tools);
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let question = "What is the date at our supplier in Shanghai?";

    heading("With no clock");
    show_turn(&mut lesson.agent(Scripted::new([say("It is 2024-03-14 there.")]))?, question);

    heading("With a clock");
    let mut agent = lesson.agent(Scripted::from_fn(clock_script))?;
    add_tools(&mut agent.tools);
    show_turn(&mut agent, question);

    heading("Counting");
    let label = "Fern Tea 茉莉花茶";
    let mut agent = lesson.agent(Scripted::new([
        call("text_stats", json!({"text": label})),
        say("Yes, it has 13."),
    ]))?;
    add_tools(&mut agent.tools);
    show_turn(&mut agent, &format!("A label holds 16 characters. Does \"{label}\" fit?"));

    heading("The messages of that turn");
    for message in &agent.memory.messages {
        println!("{}", json!(message));
    }
    println!("\nlen() would have said {}.", label.len());
    Ok(())
}

/// Gets the format wrong at first, as models do, and fixes it when it reads the error.
fn clock_script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there is no question")?;
    let ask = |format| call("current_time", json!({"format": format, "timezone": "Asia/Shanghai"}));
    Ok(match last.role {
        Role::User => ask("YYYY-MM-DD"),
        _ if last.content.starts_with("Error:") => ask("%Y-%m-%d"),
        _ => say(&format!("It is {} there.", last.content)),
    })
}
