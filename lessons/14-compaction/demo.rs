use lesson_budgets::{estimate_messages, estimate_tools};
use lesson_compaction::Compaction;
use lesson_kit::{Lesson, Scripted, heading, say};
use miniagent::{Agent, Message, Reply, Request, Result, Role, console::report};
use std::process::ExitCode;

const RULE: &str = "Never order from a supplier without asking me.";

fn main() -> ExitCode {
    Lesson::new(14, "With it, summarises a chat as it nears CONTEXT_TOKENS.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    Compaction::from_config(agent.model.clone(), &lesson.config)?.attach(&mut agent);
    lesson.chat(&mut agent)
}

fn demo(_lesson: &Lesson) -> Result<()> {
    heading("A long day, with the window");
    long_day(&mut Agent::new(Scripted::from_fn(assistant)));

    heading("The same day, with compaction at 1000 tokens");
    let model = Scripted::from_fn(assistant);
    let mut agent = Agent::new(model.clone());
    Compaction::new(Scripted::from_fn(summariser), 1000)?.attach(&mut agent);
    long_day(&mut agent);
    describe(&model.requests());
    eprintln!("Messages in memory: {}", agent.memory.messages.len());

    heading("And when the summariser is down");
    let mut agent = Agent::new(Scripted::from_fn(assistant));
    Compaction::new(Scripted::from_fn(|_| Err("busy".into())), 1000)?.attach(&mut agent);
    long_day(&mut agent);
    Ok(())
}

fn long_day(agent: &mut Agent) {
    eprintln!("You> {RULE}\n(40 sales follow)");
    agent.run(RULE);
    for sale in 1..=40 {
        agent.run(&format!("Sale {sale}: two tins of sencha and a bag of oolong, paid by card."));
    }
    eprintln!("You> We are low on sencha. What now?");
    report(&agent.run("We are low on sencha. What now?"));
}

fn describe(requests: &[Request]) {
    let size = |sent: &Request| estimate_messages(&sent.messages) + estimate_tools(&sent.tools);
    let extends = |pair: &&[Request]| pair[1].messages.starts_with(&pair[0].messages);
    let (cached, largest) = (requests.windows(2).filter(extends), requests.iter().map(size).max());
    eprintln!("Largest request: about {} tokens", largest.unwrap_or(0));
    eprintln!("Requests that extend the one before: {} of {}", cached.count(), requests.len() - 1);
}

/// It knows of the rule only if the request has it somewhere.
fn assistant(request: &Request) -> Result<Reply> {
    let asks = |last: &Message| last.role == Role::User && last.content.ends_with('?');
    Ok(match request.messages.last() {
        Some(last) if !asks(last) => say("Noted."),
        _ if has_rule(request) => say("You told me to ask first: shall I order more?"),
        _ => say("I will order 50 tins."),
    })
}

fn summariser(request: &Request) -> Result<Reply> {
    let rule = if has_rule(request) { RULE } else { "none" };
    Ok(say(&format!("The user's rules: {rule} Sales of sencha and oolong were noted.")))
}

fn has_rule(request: &Request) -> bool {
    request.messages.iter().any(|message| message.content.contains(RULE))
}
