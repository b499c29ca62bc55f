use super::turn;
use lesson_kit::{Scripted, say};
use miniagent::Message;

fn lines(messages: &[Message]) -> Vec<String> {
    messages.iter().map(|message| format!("{:?}: {}", message.role, message.content)).collect()
}

#[test]
fn the_answer_is_returned() {
    let answer = turn(&*Scripted::new([say("Hello.")]), &mut Vec::new(), "Hi").unwrap();
    assert_eq!(answer, "Hello.", "return what the model said");
}

#[test]
fn the_question_and_the_answer_are_both_kept() {
    let mut history = Vec::new();
    turn(&*Scripted::new([say("Hello.")]), &mut history, "Hi").unwrap();
    let kept = lines(&history);
    let wanted = ["User: Hi", "Assistant: Hello."];
    assert!(kept == wanted, "`history` should hold {wanted:?}, but it holds {kept:?}");
}

#[test]
fn the_second_request_carries_the_first_turn() {
    let model = Scripted::new([say("Noted."), say("Fern Tea.")]);
    let mut history = Vec::new();
    turn(&*model, &mut history, "We are Fern Tea.").unwrap();
    turn(&*model, &mut history, "Who are we?").unwrap();
    let sent = lines(&model.requests()[1].messages);
    let wanted = ["User: We are Fern Tea.", "Assistant: Noted.", "User: Who are we?"];
    assert!(sent == wanted, "the model should be sent {wanted:?}, but it was sent {sent:?}");
}
