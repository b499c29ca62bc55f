use super::{GONE, forget_old_results};
use lesson_kit::{Scripted, call, check_history, say};
use miniagent::{Agent, Message, Role, json, tools::calculator::Calculator};

/// Two finished turns, and a third that has two results and no answer yet. Before and after.
fn chat() -> (Vec<Message>, Vec<Message>) {
    let sum = || call("calculator", json!({"expression": "6*7"}));
    let mut agent = Agent::new(Scripted::new([sum(), say("A"), sum(), say("B"), sum(), sum()]));
    agent.tools.add(Calculator);
    for task in ["One", "Two", "Three"] {
        agent.run(task);
    }
    let before = agent.memory.messages.clone();
    forget_old_results(&mut agent.memory.messages);
    (before, agent.memory.messages)
}

#[test]
fn a_strict_server_would_accept_the_request() {
    if let Err(error) = check_history(&json!(chat().1)) {
        panic!("keep each result and its id, and change only its content ({error})");
    }
}

#[test]
fn only_the_results_of_earlier_turns_are_emptied() {
    let after = chat().1;
    let results = after.iter().filter(|message| message.role == Role::Tool);
    let show = |text| if text == GONE { "GONE" } else { text };
    let got: Vec<&str> = results.map(|message| show(message.content.as_str())).collect();
    let wanted = ["GONE", "GONE", "42", "42"];
    assert!(got == wanted, "the last turn needs its results: wanted {wanted:?}, got {got:?}");
}

#[test]
fn questions_and_answers_stay() {
    let (mut before, mut after) = chat();
    before.retain(|message| message.role != Role::Tool);
    after.retain(|message| message.role != Role::Tool);
    assert!(before == after, "change only the messages whose role is `Role::Tool`");
}
