use crate::{config, id, open, open_with};
use lesson_kit::{Scripted, TempDir, call, say, tempdir, with_usage};
use lesson_sessions::{Session, Store};
use miniagent::{Outcome, json};
use std::{fs, sync::Arc};

/// A data folder whose session "long" has this many turns.
fn long_session(turns: usize) -> TempDir {
    let folder = tempdir().unwrap();
    let mut history = Vec::new();
    for number in 0..turns {
        history.push(json!({"role": "user", "content": format!("Is order {number} packed yet?")}));
        history.push(json!({"role": "assistant", "content": "Yes, it leaves the shop tomorrow."}));
    }
    let path = folder.path().join("memory.json");
    fs::write(&path, json!(history).to_string()).unwrap();
    Store::open(folder.path()).unwrap().import(&path, Some(&id("long"))).unwrap();
    folder
}

/// Opens "long" as a new program would. Each model call costs 100 tokens.
fn restart(folder: &TempDir, budget: &str) -> (Store, Session, Arc<Scripted>) {
    let model = Scripted::from_fn(|request| {
        let text = if request.tools.is_empty() { "GIST" } else { "Hello" };
        Ok(with_usage(say(text), 90, 10))
    });
    let store = Store::open(folder.path()).unwrap();
    let mut config = config(&store);
    config.set("CONTEXT_TOKENS", "16384");
    config.set("BUDGET_TOKENS", budget);
    let session = open_with(&config, &store, "long", model.clone());
    (store, session, model)
}

#[test]
fn after_a_restart_a_turn_in_a_session_of_ten_thousand_messages_is_one_call() {
    let folder = long_session(5000);
    let (store, mut session, model) = restart(&folder, "");
    session.turn("hi");
    let calls = model.requests().len() as u64;
    let summary = store.summary(&id("long")).unwrap();
    assert!(calls > 5);
    assert_eq!((summary.usage.prompt_tokens, summary.total_usage.prompt_tokens), (90, calls * 90));
    drop(session);

    let (_, mut session, model) = restart(&folder, "");
    assert_eq!(session.turn("hi"), Outcome::Answered("Hello".into()));
    assert_eq!(model.requests().len(), 1);
    assert!(model.requests()[0].messages[0].content.contains("GIST"));
}

#[test]
fn a_budget_that_ends_a_summary_keeps_the_parts_that_were_paid_for() {
    let folder = long_session(1500);
    let (_, mut session, _) = restart(&folder, "200");
    assert!(matches!(session.turn("hi"), Outcome::Stopped(_)));
    drop(session);

    let answered = (0..5).any(|_| restart(&folder, "200").1.turn("hi") == answer());
    assert!(answered, "each restart began the summary again");
}

fn answer() -> Outcome {
    Outcome::Answered("Hello".into())
}

#[test]
fn the_total_counts_the_subagents_too() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let model = Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().content.as_str() {
            "Go" => with_usage(call("spawn", json!({"task": "Count"})), 10, 1),
            "Count" => with_usage(say("12"), 500, 50),
            _ => with_usage(say("Started"), 10, 1),
        })
    });
    let mut session = open(&store, "a", model);
    session.turn("Go");
    session.subagents.wait_for_notice().unwrap();

    let summary = store.list().unwrap().remove(0);
    assert_eq!(summary.usage.prompt_tokens, 20);
    assert_eq!(
        (summary.total_usage.prompt_tokens, summary.total_usage.completion_tokens),
        (520, 52)
    );
}
