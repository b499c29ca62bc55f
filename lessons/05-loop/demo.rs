use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_loop::RepeatGuard;
use miniagent::{Agent, Result, json};
use std::{fs, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(5, "With it, adds a hook that notices a repeated call.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.hooks.push(Box::new(RepeatGuard::default()));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    fs::write(lesson.config.jail()?.resolve("order.txt")?, "4 tins at 12")?;
    let read = |name| call("file_io", json!({"action": "read", "filename": name}));
    let multiply = call("calculator", json!({"expression": "4*12"}));

    heading("A run that goes well");
    let model = Scripted::new([read("order.txt"), multiply, say("The total is 48.")]);
    run(&mut lesson.agent(model.clone())?);
    let sizes: Vec<usize> = model.requests().iter().map(|request| request.messages.len()).collect();
    println!("Messages in each request: {sizes:?}");

    heading("A model that is stuck");
    let stuck = Scripted::from_fn(move |_| Ok(read("order.txt")));
    run(&mut lesson.agent(stuck.clone())?);

    heading("The same model, with the guard");
    let mut agent = lesson.agent(stuck)?;
    agent.hooks.push(Box::new(RepeatGuard::default()));
    run(&mut agent);

    heading("A model that cannot be reached");
    run(&mut lesson.agent(Scripted::from_fn(|_| Err("the server is down".into())))?);
    Ok(())
}

fn run(agent: &mut Agent) {
    let outcome = show_turn(agent, "What is the total price in order.txt?");
    println!("=> {outcome:?}");
}
