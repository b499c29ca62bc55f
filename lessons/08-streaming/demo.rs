use lesson_kit::{Lesson, Response, Server, check_history, heading};
use lesson_streaming::{CtrlC, Screen, StopFlag, Streaming};
use miniagent::{Event, Hook, Message, Model, Request, Result, Role, json, model::client::Client};
use std::time::{Duration, Instant};
use std::{process::ExitCode, sync::Arc, thread};

const QUESTION: &str = "How do I brew sencha?";
const ADVICE: &str = "Use water at 75 degrees, steep for one minute, and pour out every drop.";
/// How long the scripted model takes over each word.
const PACE: Duration = Duration::from_millis(30);

fn main() -> ExitCode {
    Lesson::new(8, "With --live, text shows as it arrives and Ctrl-C stops the turn.")
        .option("--compare", "with --live: time the first text, blocking and streaming")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let client = Client::new(&lesson.config)?;
    if lesson.has("--compare") {
        let question = lesson.task.as_deref().unwrap_or(QUESTION);
        // The first call loads the model and fills the cache, which would be unfair to whoever
        // went first.
        eprintln!("Warming the model up, and then asking three times each way…");
        let messages = vec![Message::new(Role::User, question)];
        client.chat(&miniagent::Request { messages, tools: Vec::new() }, &mut |_| Ok(()))?;
        for _ in 0..3 {
            compare(&client, question)?;
        }
        return Ok(0);
    }

    let stop = StopFlag::default();
    let mut agent = lesson.agent(Arc::new(Streaming::new(client, stop.clone())))?;
    stop.attach(&mut agent);
    let screen = Screen::attach(&mut agent);
    let ctrl_c = CtrlC::catch(&stop)?;
    lesson.chat_with(&mut agent, |agent, task| ctrl_c.turn(|| screen.report(&agent.run(task))))
}

fn demo(lesson: &Lesson) -> Result<()> {
    let server = Server::strict(|request| script(request.json()["stream"] == true));
    let mut config = lesson.config.clone();
    config.set("LLM_LOCAL_URL", &server.url);
    let client = Client::new(&config)?;

    heading("The same reply, both ways");
    compare(&client, QUESTION)?;

    heading("Stop it half-way");
    let stop = StopFlag::default();
    let mut agent = lesson.agent(Arc::new(Streaming::new(client, stop.clone())))?;
    stop.attach(&mut agent);
    let screen = Screen::attach(&mut agent);
    agent.hooks.push(Box::new(Impatient(stop.clone())));
    eprintln!("You> {QUESTION}");
    screen.report(&agent.run(QUESTION));
    check_history(&json!(agent.memory.messages))?;
    eprintln!(
        "Messages in memory: {}, and a strict server accepts them",
        agent.memory.messages.len()
    );

    heading("And continue");
    agent.hooks.pop();
    stop.reset();
    eprintln!("You> Sorry, go on.");
    screen.report(&agent.run("Sorry, go on."));
    Ok(())
}

fn compare(client: &Client, question: &str) -> Result<()> {
    let request = Request { messages: vec![Message::new(Role::User, question)], tools: vec![] };
    let streaming = Streaming::new(client.clone(), StopFlag::default());
    for (name, model) in [("blocking ", client as &dyn Model), ("streaming", &streaming)] {
        let started = Instant::now();
        let mut first = None;
        let reply = model.chat(&request, &mut |_| {
            first.get_or_insert(started.elapsed().as_millis());
            Ok(())
        })?;
        let all = started.elapsed().as_millis();
        if reply.message.content.is_empty() {
            return Err("the reply had no text to time. Try LLM_THINK_MODE=off".into());
        }
        println!("{name}  first text {:>5} ms   whole reply {all:>5} ms", first.unwrap_or(all));
    }
    Ok(())
}

/// Stands in for a person who presses Ctrl-C on reading the temperature.
struct Impatient(StopFlag);

impl Hook for Impatient {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Text("degrees, ") = event {
            self.0.stop();
        }
        Ok(())
    }
}

/// It thinks first, with its tags split as they can be, and is equally slow either way.
fn script(stream: bool) -> Response {
    let mut pieces = vec!["<th", "ink>Not too hot.</", "think>"];
    pieces.extend(ADVICE.split_inclusive(' '));
    if !stream {
        thread::sleep(PACE * (pieces.len() as u32 + 1));
        return Response::reply(&lesson_kit::say(&pieces.concat()));
    }
    let event = |text| format!("data: {}\n\n", json!({"choices": [{"delta": {"content": text}}]}));
    Response::stream(pieces.into_iter().map(event).chain(["data: [DONE]\n\n".into()]), PACE)
}
