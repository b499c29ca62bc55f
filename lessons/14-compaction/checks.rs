use super::compact;
use lesson_kit::{Scripted, call, say};
use miniagent::{Agent, Message, Role, json, tools::calculator::Calculator};

/// A system message and four turns, of 4, 2, 4 and 2 messages.
fn conversation() -> Vec<Message> {
    let sum = |text: &str| call("calculator", json!({"expression": text}));
    let replies = [sum("111*7"), say("A"), say("B"), sum("6*7"), say("C"), say("D")];
    let mut agent = Agent::new(Scripted::new(replies));
    agent.tools.add(Calculator);
    for task in ["Monday", "Tuesday", "Wednesday", "Thursday"] {
        agent.run(task);
    }

    let mut messages = vec![Message::new(Role::System, "Be brief.")];
    messages.extend(agent.memory.messages);
    messages
}

/// The result of keeping `keep` turns, and all that the summariser was sent.
fn compacted(keep: usize) -> (Vec<Message>, String) {
    let model = Scripted::new([say("SUMMARY")]);
    let result = compact(model.as_ref(), &conversation(), keep);
    let shorter = result.unwrap_or_else(|error| panic!("`compact` failed: {error}"));

    let sent = model.requests().pop().map(|request| json!(request.messages).to_string());
    (shorter, sent.unwrap_or_default())
}

#[test]
fn the_last_turns_stay_whole() {
    for (keep, length) in [(1, 2), (2, 6), (3, 8)] {
        let (shorter, _) = compacted(keep);
        let all = conversation();
        let got = shorter.len().saturating_sub(1);
        assert!(
            shorter.get(1..) == Some(&all[all.len() - length..]),
            "with keep = {keep}, the last {length} messages should follow the system message, \
             and you have {got}. Count turns, and cut just before a user's message"
        );
    }
}

#[test]
fn the_summary_is_added_to_the_system_message() {
    let system = compacted(2).0.remove(0);
    assert!(system.role == Role::System, "the system message must stay first");
    assert!(system.content.starts_with("Be brief."), "keep the system message's own text");
    assert!(system.content.contains("SUMMARY"), "add the model's summary to the system message");
}

#[test]
fn the_model_reads_the_older_turns_and_no_others() {
    let (_, sent) = compacted(2);
    for text in ["Monday", "777", "Tuesday"] {
        assert!(sent.contains(text), "the model cannot summarise {text:?}: it was not sent");
    }
    assert!(!sent.contains("Wednesday"), "Wednesday's turn is kept, so do not summarise it");
}

#[test]
fn a_short_conversation_costs_no_call() {
    for keep in [4, 9] {
        let (same, sent) = compacted(keep);
        assert!(sent.is_empty(), "4 turns with keep = {keep} leave nothing to summarise");
        assert!(same == conversation(), "with nothing to summarise, change nothing");
    }
}

#[test]
fn a_failed_summary_is_an_error() {
    let down = Scripted::from_fn(|_| Err("busy".into()));
    let result = compact(down.as_ref(), &conversation(), 2);
    assert!(result.is_err(), "if the model fails, return its error. Do not drop the turns");
}
