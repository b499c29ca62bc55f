use lesson_first_call::Wiretap;
use lesson_kit::{Lesson, Scripted, Server, heading, say};
use miniagent::guards::thinking::Thinking;
use miniagent::{Message, Model, Reply, Request, Result, Role, model::client::Client};
use std::{process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(1, "With it, prints every request and reply.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let model = Wiretap { client: Client::new(&lesson.config)? };
    lesson.chat(&mut lesson.agent(Arc::new(model))?)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let server = Server::scripted(Scripted::from_fn(script));
    let mut config = lesson.config.clone();
    config.set("LLM_LOCAL_URL", &format!("{}/v1", server.url));
    let wiretap = Wiretap { client: Client::new(&config)? };
    let model = Thinking(Arc::new(wiretap));

    heading("Tell the model something");
    let fact = Message::new(Role::User, "My shop is called Fern Tea.");
    let thanks = model.ask(vec![fact.clone()])?;
    println!("{thanks}");

    heading("Ask about it");
    let question = Message::new(Role::User, "What is my shop called?");
    println!("{}", model.ask(vec![question.clone()])?);

    heading("Ask again, and send the whole chat");
    let chat = vec![fact, Message::new(Role::Assistant, thanks), question];
    println!("{}", model.ask(chat)?);
    Ok(())
}

/// Like a real model, the script has only the request to go on.
fn script(request: &Request) -> Result<Reply> {
    let told = request.messages.iter().find_map(|message| message.content.split_once("is called "));
    let asked = request.messages.last().is_some_and(|message| message.content.ends_with('?'));
    Ok(match told {
        _ if !asked => say("Noted."),
        Some((_, name)) => say(&format!("<think>It was said above.</think>{name}")),
        None => say("You haven't told me."),
    })
}
