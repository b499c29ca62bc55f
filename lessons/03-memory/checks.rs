use super::recent;
use miniagent::{Message, Role, Role::*};

/// Two finished turns, and a third that is under way.
const CHAT: [Role; 11] =
    [User, Assistant, Tool, Assistant, User, Assistant, User, Assistant, Tool, Assistant, Tool];

fn expect(size: usize, start: usize, why: &str) {
    let chat = CHAT.map(|role| Message::new(role, "…"));
    let got: Vec<Role> = recent(&chat, size).iter().map(|message| message.role).collect();
    let wanted = &CHAT[start..];
    assert!(got == wanted, "{why}\nWith size {size}, send {wanted:?}\nbut you sent {got:?}");
}

#[test]
fn a_short_or_empty_chat_is_sent_whole() {
    expect(50, 0, "Everything fits, so nothing should go.");
    assert!(recent(&[], 3).is_empty(), "an empty chat gives an empty window");
}

#[test]
fn a_cut_that_falls_on_a_question_stays_there() {
    expect(7, 4, "The last seven start at a user's message already.");
}

#[test]
fn a_cut_inside_an_old_turn_moves_forward_to_the_next_question() {
    expect(9, 4, "A tool's result cannot come first, and `size` is a limit.");
    expect(10, 4, "Start at a user's message, not at the assistant's.");
}

#[test]
fn the_current_question_is_never_dropped() {
    for size in [4, 1, 0] {
        expect(size, 6, "No question comes after the cut, so go back to the latest one.");
    }
}
