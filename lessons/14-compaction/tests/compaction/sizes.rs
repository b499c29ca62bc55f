//! Requests stay inside the context as the server counts it, and not only as we estimate it.

use lesson_compaction::Compaction;
use lesson_kit::{Scripted, calls, say, with_usage};
use miniagent::{Agent, Outcome, Reply, Request, Result, Role, Tool, Value, json};
use std::sync::Arc;

const LIMIT: u64 = 16384;

/// This server counts two bytes to a token, which is twice our estimate.
fn counted(request: &Request) -> u64 {
    json!(request.messages).to_string().len() as u64 / 2
}

fn counting_model(reply: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Arc<Scripted> {
    Scripted::from_fn(move |request| Ok(with_usage(reply(request), counted(request), 10)))
}

fn largest(model: &Scripted) -> u64 {
    model.requests().iter().map(counted).max().unwrap()
}

struct Ledger;

impl Tool for Ledger {
    fn spec(&self) -> Value {
        json!({"name": "read_file"})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        Ok("sencha;tin;paid\n".repeat(490))
    }
}

/// Each task reads the ledger so many times at once, and then answers.
fn work(reads: usize) -> (Agent, Arc<Scripted>, Arc<Scripted>) {
    let model = counting_model(move |request| match request.messages.last().unwrap().role {
        Role::User => calls(vec![("read_file", json!({"offset": 5})); reads]),
        _ => say("Read."),
    });
    let summariser = counting_model(|_| say("SUMMARY"));

    let mut agent = Agent::new(model.clone());
    agent.tools.add(Ledger);
    Compaction::new(summariser.clone(), LIMIT).unwrap().notify(|_| {}).attach(&mut agent);
    for _ in 0..12 {
        assert_eq!(agent.run("Read the ledger"), Outcome::Answered("Read.".into()));
    }
    (agent, model, summariser)
}

#[test]
fn the_servers_count_corrects_the_estimate_and_room_is_left_for_the_reply() {
    let (_, model, summariser) = work(1);

    for size in [largest(&model), largest(&summariser)] {
        assert!(size <= LIMIT * 4 / 5, "a request had {size} tokens");
    }
    assert!(largest(&model) > LIMIT / 2, "the context is wasted");
}

#[test]
fn one_step_that_overflows_the_context_is_shortened_in_the_request_alone() {
    let (agent, model, _) = work(6);

    assert!(largest(&model) <= LIMIT * 4 / 5, "a request had {} tokens", largest(&model));
    let sent = model.requests().pop().unwrap().messages;
    let cut: Vec<_> = sent.iter().filter(|message| message.content.contains("[cut:")).collect();
    assert!(!cut.is_empty());
    for result in cut {
        let next = 5 + result.content.matches("sencha;tin;paid\n").count();
        assert!(result.content.ends_with(&format!("use offset={next}]")), "{}", result.content);
    }
    assert!(!json!(agent.memory.messages).to_string().contains("[cut:"));
}

#[test]
fn room_is_left_for_the_reply_when_the_system_prompt_fills_half_the_context() {
    let model = crate::talker();
    let mut agent = crate::agent(&model, &crate::summariser());
    agent.system_prompt = "word".repeat(crate::LIMIT as usize / 2);

    crate::chat(&mut agent, 40);
    assert!(crate::all_fit(&model));
}
