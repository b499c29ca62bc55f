use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use miniagent::{Agent, Model, Result, config::bare_agent, console::Console, json};
use std::{fs, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(5, "With it, runs the standard agent.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut lesson.agent(lesson.client()?)?)
}

fn demo(lesson: &Lesson) -> Result<()> {
    fs::write(lesson.config.jail()?.resolve("order.txt")?, "4 tins at 12")?;
    let read = call("read_file", json!({"path": "order.txt"}));
    let multiply = call("calculator", json!({"expression": "4*12"}));

    heading("A run that goes well");
    let model = Scripted::new([read.clone(), multiply, say("The total is 48.")]);
    run(without_guards(lesson, model.clone())?);
    let sizes: Vec<usize> = model.requests().iter().map(|request| request.messages.len()).collect();
    println!("Messages in each request: {sizes:?}");

    heading("A model that cannot be reached");
    run(without_guards(lesson, Scripted::from_fn(|_| Err("the server is down".into())))?);

    heading("A model that is stuck");
    let stuck = Scripted::from_fn(move |_| Ok(read.clone()));
    run(without_guards(lesson, stuck.clone())?);

    heading("The same model, with the core's guards");
    run(lesson.agent(stuck)?);
    Ok(())
}

fn without_guards(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = bare_agent(&lesson.config, model)?;
    agent.hooks.push(Box::new(Console));
    Ok(agent)
}

fn run(mut agent: Agent) {
    let outcome = show_turn(&mut agent, "What is the total price in order.txt?");
    println!("=> {outcome:?}");
}
