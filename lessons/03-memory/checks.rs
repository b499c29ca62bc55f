use super::KeepRecent;
use miniagent::{Hook, Message, Role, Role::*};

/// The system message, two finished turns, and a third turn that is under way.
const CHAT: [Role; 12] = [
    System, User, Assistant, Tool, Assistant, User, Assistant, User, Assistant, Tool, Assistant,
    Tool,
];

/// The hook should leave the system message, and the messages from `start` on.
fn expect(size: usize, start: usize, why: &str) {
    let mut messages = CHAT.map(|role| Message::new(role, "…")).to_vec();
    KeepRecent { size }.edit(&mut messages).expect("an `Err` would end the run. Return `Ok(())`");

    let got: Vec<Role> = messages.iter().map(|message| message.role).collect();
    assert!(got.first() == Some(&System), "keep the system message, at index 0");
    let wanted = [&[System], &CHAT[start..]].concat();
    assert!(got == wanted, "{why}\nWith size {size}, send {wanted:?}\nbut you sent {got:?}");
}

#[test]
fn a_short_chat_is_sent_whole() {
    expect(50, 1, "Everything fits, so nothing should go.");
    expect(11, 1, "Everything fits, because the system message does not count.");
}

#[test]
fn a_cut_that_falls_on_a_question_stays_there() {
    expect(7, 5, "The last seven start at a user's message already.");
}

#[test]
fn a_cut_inside_an_old_turn_moves_forward_to_the_next_question() {
    expect(9, 5, "A tool's result cannot come first, and `size` is a limit.");
    expect(10, 5, "Start at a user's message, not at the assistant's.");
}

#[test]
fn the_latest_question_is_never_dropped() {
    for size in [4, 1, 0] {
        expect(size, 7, "No question comes after the cut, so go back to the latest one.");
    }
}
