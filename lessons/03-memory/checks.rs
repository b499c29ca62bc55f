use super::{REMOVED, ShortenOldResults};
use miniagent::{Hook, Message, Role, ToolCall, json};

/// A question, a call, and its result. All but the result are long.
fn turn(id: &str, result: &str) -> Vec<Message> {
    let mut call = ToolCall::new("read_file", json!({}));
    call.id = id.to_string();
    let mut reply = Message::new(Role::Assistant, long("I will look."));
    reply.tool_calls.push(call.clone());
    vec![Message::new(Role::User, long("Which tea?")), reply, Message::tool_result(&call, result)]
}

fn long(words: &str) -> String {
    words.repeat(30)
}

/// Three finished turns, with their results at 3, 7 and 11. The turn under way has one at 15.
fn chat() -> Vec<Message> {
    let mut messages = vec![Message::new(Role::System, long("Be brief."))];
    for (id, result) in [("a", long("sencha,2 ")), ("b", "48".into()), ("c", long("oolong,5 "))] {
        messages.extend(turn(id, &result));
        messages.push(Message::new(Role::Assistant, long("That one.")));
    }
    messages.extend(turn("d", &long("jasmine,1 ")));
    messages
}

fn edited() -> Vec<Message> {
    let mut messages = chat();
    ShortenOldResults.edit(&mut messages).expect("an `Err` would end the run. Return `Ok(())`");

    let same_length = messages.len() == chat().len();
    assert!(same_length, "a server refuses a call without its result, so remove no message");
    messages
}

#[test]
fn each_long_result_of_an_earlier_turn_is_replaced() {
    let messages = edited();
    assert!(messages[3].content == REMOVED, "the first turn's result should become REMOVED");
    assert!(messages[11].content == REMOVED, "look for the latest question, and not the first");

    let has_id = messages[3].tool_call_id == chat()[3].tool_call_id;
    assert!(has_id, "change only the `content`. A result needs its `tool_call_id`");
}

#[test]
fn a_result_that_is_shorter_than_the_note_stays() {
    assert!(edited()[7].content == "48", "REMOVED is longer than 48, so keep the 48");
}

#[test]
fn the_results_of_the_current_turn_stay() {
    assert!(edited()[15] == chat()[15], "the model still needs this result for its answer");
}

#[test]
fn only_results_are_changed() {
    for (before, after) in chat().iter().zip(edited()) {
        let role = before.role;
        assert!(role == Role::Tool || *before == after, "leave the {role:?} messages as they are");
    }
}
