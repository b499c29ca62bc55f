//! A summary that the user stores, and hands to a new agent.

use crate::{LIMIT, all_text, chat, last, sale, summariser, talker};
use lesson_budgets::{Budget, Budgeted, Limits};
use lesson_compaction::{Compaction, Summary};
use lesson_kit::{Scripted, call, say, with_usage};
use miniagent::{Agent, Memory, Message, Model, Outcome, Role, Usage, json};
use std::sync::{Arc, Mutex};

/// What a program would keep in its database, and what it would show.
#[derive(Default)]
struct Kept {
    summary: Summary,
    usage: Usage,
    notes: Vec<String>,
}

type Store = Arc<Mutex<Kept>>;

fn long_history() -> Vec<Message> {
    let mut messages = Vec::new();
    for number in 0..300 {
        messages.push(Message::new(Role::User, sale(number)));
        messages.push(Message::new(Role::Assistant, "Noted."));
    }
    messages
}

fn restart(model: &Arc<Scripted>, summariser: Arc<dyn Model>, store: &Store) -> Agent {
    let mut agent = Agent::new(model.clone());
    agent.memory = Memory::from_messages(long_history()).unwrap();

    let stored = store.lock().unwrap().summary.clone();
    let for_summaries = store.clone();
    let for_notes = store.clone();
    Compaction::new(summariser, LIMIT)
        .unwrap()
        .resume(stored)
        .on_summary(move |summary, usage| {
            let mut kept = for_summaries.lock().unwrap();
            kept.summary = summary.clone();
            kept.usage += usage;
            Ok(())
        })
        .notify(move |note| for_notes.lock().unwrap().notes.push(note.to_string()))
        .attach(&mut agent);
    agent
}

#[test]
fn after_a_restart_a_turn_is_one_call_with_the_same_request() {
    let store = Store::default();
    let before = talker();
    chat(&mut restart(&before, summariser(), &store), 1);

    let after = talker();
    let unused = summariser();
    chat(&mut restart(&after, unused.clone(), &store), 1);

    assert_eq!((after.requests().len(), unused.requests().len()), (1, 0));
    assert_eq!(last(&after), last(&before));
}

#[test]
fn each_part_is_shown_and_counted() {
    let store = Store::default();
    let summariser = Scripted::from_fn(|_| Ok(with_usage(say("SUMMARY"), 70, 5)));
    chat(&mut restart(&talker(), summariser.clone(), &store), 1);

    let parts = summariser.requests().len();
    let kept = store.lock().unwrap();
    assert!(parts > 5);
    assert_eq!(kept.usage.prompt_tokens, 70 * parts as u64);
    assert_eq!(kept.notes.len(), parts);
    assert!(kept.notes[0].starts_with("summarising: 0 of "), "{:?}", kept.notes);
}

#[test]
fn a_summary_that_a_budget_interrupts_keeps_the_parts_that_are_paid_for() {
    let store = Store::default();
    let model = talker();
    let summariser = summariser();

    // Each start of the program has a budget for about three parts.
    let mut stops = 0;
    while model.requests().is_empty() {
        let mut limits = Limits::default();
        limits.tokens = Some(2000);
        let budgeted = Budgeted::new(summariser.clone(), Budget::new(limits).unwrap());
        if let Outcome::Stopped(_) = restart(&model, Arc::new(budgeted), &store).run("Hi") {
            stops += 1;
        }
        assert!(stops < 20, "the summary never gets any further");
    }

    let seen = all_text(&summariser) + &json!(last(&model)).to_string();
    assert!(stops >= 2);
    assert!((0..300).all(|number| seen.matches(&sale(number)).count() == 1));
}

#[test]
fn a_reply_that_is_no_summary_is_counted_and_not_stored() {
    let store = Store::default();
    let summariser = Scripted::new([with_usage(say("A"), 1, 1), with_usage(say(" "), 1, 1)]);
    chat(&mut restart(&talker(), summariser, &store), 1);

    let kept = store.lock().unwrap();
    assert_eq!((kept.summary.text.as_str(), kept.usage.prompt_tokens), ("A", 2));
}

#[test]
fn a_stored_summary_that_does_not_fit_is_ignored() {
    let too_long = "OLD ".repeat(500);
    let inside_a_step = 2;
    for (text, covers) in [("OLD", 99), ("OLD", inside_a_step), ("", 4), (&too_long, 4)] {
        let model = Scripted::new([call("stock", json!({})), say("Noted."), say("Noted.")]);
        let mut agent = Agent::new(model.clone());
        agent.run("First");

        let summary = Summary { text: text.to_string(), covers };
        Compaction::new(summariser(), LIMIT).unwrap().resume(summary).attach(&mut agent);
        chat(&mut agent, 1);

        assert_eq!(last(&model)[0].content, agent.system_prompt);
        assert_eq!(last(&model)[1].content, "First");
    }
}

#[test]
fn a_summary_that_cannot_be_stored_ends_the_run() {
    let mut agent = Agent::new(talker());
    agent.memory = Memory::from_messages(long_history()).unwrap();
    let compaction = Compaction::new(summariser(), LIMIT).unwrap().notify(|_| {});
    compaction.on_summary(|_, _| Err("the disk is full".into())).attach(&mut agent);

    assert_eq!(agent.run("Hi"), Outcome::Failed("the disk is full".into()));
}
