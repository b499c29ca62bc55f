mod sizes;
mod stacked;
mod stored;

use lesson_common::tokens::estimate_messages;
use lesson_compaction::Compaction;
use lesson_kit::{Scripted, calls, say, tempdir};
use miniagent::{
    Agent, Config, Event, Memory, Message, Outcome, Reply, Request, Result, Role, Stop,
};
use miniagent::{hook::emit, json};
use std::sync::{Arc, mpsc};

const LIMIT: u64 = 1000;

fn talker() -> Arc<Scripted> {
    Scripted::from_fn(|_| Ok(say("Noted.")))
}

fn summariser() -> Arc<Scripted> {
    Scripted::from_fn(|_| Ok(say("SUMMARY")))
}

fn agent(model: &Arc<Scripted>, summariser: &Arc<Scripted>) -> Agent {
    let mut agent = Agent::new(model.clone());
    Compaction::new(summariser.clone(), LIMIT).unwrap().notify(|_| {}).attach(&mut agent);
    agent
}

fn sale(number: usize) -> String {
    format!("Sale {number}: two tins of sencha and a bag of oolong, paid by card.")
}

fn chat(agent: &mut Agent, turns: usize) {
    for number in 0..turns {
        assert_eq!(agent.run(&sale(number)), Outcome::Answered("Noted.".into()));
    }
}

fn last(model: &Scripted) -> Vec<Message> {
    model.requests().pop().unwrap().messages
}

fn all_fit(model: &Scripted) -> bool {
    model.requests().iter().all(|request| estimate_messages(&request.messages) <= LIMIT / 4 * 3)
}

fn all_text(model: &Scripted) -> String {
    model.requests().iter().map(|request| request.messages[1].content.clone()).collect()
}

#[test]
fn a_chat_under_the_limit_is_sent_whole_even_past_the_window() {
    let (model, summariser) = (talker(), summariser());
    let mut agent = agent(&model, &summariser);
    for _ in 0..40 {
        agent.run("Hi");
    }
    assert_eq!((last(&model).len(), summariser.requests().len()), (80, 0));
}

#[test]
fn summaries_are_rare_and_between_them_each_request_extends_the_last() {
    let (model, summariser) = (talker(), summariser());
    chat(&mut agent(&model, &summariser), 100);
    let requests = model.requests();
    let broken =
        requests.windows(2).filter(|pair| !pair[1].messages.starts_with(&pair[0].messages));
    let breaks = broken.count();
    assert!((1..=6).contains(&breaks) && breaks == summariser.requests().len(), "{breaks}");
    assert!(all_fit(&model) && last(&model)[0].content.ends_with("SUMMARY"));
}

#[test]
fn every_message_is_either_summarised_once_or_sent() {
    let (model, summariser) = (talker(), summariser());
    chat(&mut agent(&model, &summariser), 100);
    let seen = all_text(&summariser) + &json!(last(&model)).to_string();
    assert!((0..100).all(|number| seen.matches(&sale(number)).count() == 1));
    assert!(last(&summariser)[1].content.contains("SUMMARY"), "a summary builds on the last");
}

#[test]
fn one_long_task_keeps_its_question_and_every_call_its_result() {
    // The scripted model refuses a split pair, and the sizes move the cut over every position.
    for size in (0..600).step_by(67) {
        let step = move |request: &Request| {
            let note = ("note", json!({"text": "x".repeat(size)}));
            Ok(calls(vec![note; 1 + request.messages.len() % 3]))
        };
        let (model, summariser) = (Scripted::from_fn(step), summariser());
        let mut agent = agent(&model, &summariser);
        agent.max_steps = 40;
        assert_eq!(agent.run("Count the stock"), Outcome::StepLimit(40));
        assert!(!summariser.requests().is_empty());
        for request in model.requests() {
            assert_eq!(request.messages[1].content, "Count the stock");
            assert!(estimate_messages(&request.messages) <= LIMIT);
        }
    }
}

#[test]
fn the_file_stays_whole_and_a_restart_summarises_it_in_parts_that_fit() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("memory.json");
    let mut first = agent(&talker(), &summariser());
    first.memory = Memory::open(&path).unwrap();
    first.run(&"绿茶".repeat(2000));
    chat(&mut first, 60);
    drop(first);
    assert!(!std::fs::read_to_string(&path).unwrap().contains("SUMMARY"));

    let (model, summariser) = (talker(), summariser());
    let mut second = agent(&model, &summariser);
    second.memory = Memory::open(&path).unwrap();
    assert_eq!(second.memory.messages.len(), 122);
    chat(&mut second, 1);
    assert!(
        all_fit(&model) && all_fit(&summariser) && last(&model)[0].content.ends_with("SUMMARY")
    );
    assert_eq!(all_text(&summariser).matches('茶').count(), 2000);
}

#[test]
fn a_failed_summary_leaves_out_old_turns_says_so_and_is_not_retried_every_step() {
    let failures: [fn(&Request) -> Result<Reply>; 3] =
        [|_| Err("busy".into()), |_| Ok(say(" ")), |_| Ok(say(&"long ".repeat(500)))];
    for failure in failures {
        let (model, summariser) = (talker(), Scripted::from_fn(failure));
        let (sender, notes) = mpsc::channel();
        let mut agent = Agent::new(model.clone());
        let notify = move |note: &str| sender.send(note.to_string()).unwrap();
        Compaction::new(summariser.clone(), LIMIT).unwrap().notify(notify).attach(&mut agent);
        chat(&mut agent, 60);
        assert!(all_fit(&model) && (2..=5).contains(&summariser.requests().len()));
        assert!(notes.try_recv().unwrap().contains("left out"));
        let sent = last(&model);
        assert!(sent.len() > 10 && sent.last().unwrap().content == sale(59));
    }
}

#[test]
fn what_was_left_out_is_summarised_once_the_summariser_is_back() {
    let (model, summariser) = (talker(), Scripted::new([say(""), say("A"), say("B"), say("C")]));
    chat(&mut agent(&model, &summariser), 42);
    assert!(summariser.requests()[1].messages[1].content.contains(&sale(0)));
    assert!(last(&model)[0].content.contains("Summary of"));
}

#[test]
fn a_stop_while_summarising_stops_the_run() {
    let mut agent = agent(&talker(), &Scripted::from_fn(|_| Err(Stop("spent".into()).into())));
    agent.run(&"tea ".repeat(800));
    assert_eq!(agent.run("And?"), Outcome::Stopped("spent".into()));
}

#[test]
fn a_summary_does_not_outlive_its_conversation() {
    for announced in [true, false] {
        let model = talker();
        let mut agent = agent(&model, &summariser());
        chat(&mut agent, 40);
        agent.memory.messages.clear();
        if announced {
            emit(&mut agent.hooks, Event::Cleared).unwrap();
        }
        agent.run("Hi");
        let system = Message::new(Role::System, &agent.system_prompt);
        assert_eq!(last(&model), [system, Message::new(Role::User, "Hi")]);
    }
}

#[test]
fn a_message_that_was_refused_as_too_long_costs_nothing_later() {
    let model = Scripted::from_fn(|request| match estimate_messages(&request.messages) {
        0..=LIMIT => Ok(say("Noted.")),
        _ => Err("context_length_exceeded".into()),
    });
    let summariser = summariser();
    let mut agent = agent(&model, &summariser);
    miniagent::guards::attach(&mut agent, |_, _| {});
    chat(&mut agent, 1);

    let huge = "tea ".repeat(50_000);
    assert!(matches!(agent.run(&huge), Outcome::Failed(_)));
    let refusals = model.requests().len();
    chat(&mut agent, 3);
    assert_eq!((model.requests().len() - refusals, summariser.requests().len()), (3, 0));
    assert_eq!(last(&model)[1].content, sale(0), "what came before it is still sent");

    // It is not read for a later summary either, and memory still has it.
    chat(&mut agent, 60);
    assert!(
        all_text(&summariser).contains("too long") && !all_text(&summariser).contains("tea tea")
    );
    assert_eq!(agent.memory.messages[2].content, huge);
}

#[test]
fn a_bad_limit_is_refused_by_name() {
    for value in ["0", "499", "8k"] {
        let mut config = Config::default();
        config.set("CONTEXT_TOKENS", value);
        let error = Compaction::from_config(talker(), &config).err().expect(value);
        assert!(error.to_string().contains("CONTEXT_TOKENS"));
    }
}
