use super::wait_for;
use miniagent::{Value, json};

fn answer(id: u64, tins: u32) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": {"tins": tins}})
}

/// Puts `first` ahead of the answer to request 7, and returns what was sent to the server.
fn get_past(first: Value, advice: &str) -> Vec<Value> {
    let mut outgoing = Vec::new();
    let got = wait_for(7, vec![first, answer(7, 12), answer(8, 0)], &mut outgoing);
    let got = got.map_or_else(|error| format!("the error {error}"), |result| result.to_string());
    assert!(
        got == r#"{"tins":12}"#,
        r#"{advice}. The result is {{"tins":12}}, and you gave {got}"#
    );
    outgoing
}

#[test]
fn a_notification_is_passed_over_in_silence() {
    let log = json!({"jsonrpc": "2.0", "method": "notifications/message"});
    let sent = get_past(log, "a notification is not our answer");
    assert!(sent.is_empty(), "a notification has no id, and must get no answer");
}

#[test]
fn a_late_answer_to_an_earlier_request_is_passed_over() {
    let sent = get_past(answer(6, 3), "the answer to request 6 is not the answer to request 7");
    assert!(sent.is_empty(), "an answer needs no answer");
}

#[test]
fn a_ping_is_answered_even_if_its_id_is_the_same_as_ours() {
    for id in [json!(7), json!("first")] {
        let ping = json!({"jsonrpc": "2.0", "id": id, "method": "ping"});
        let sent = json!(get_past(ping, "a message with a `method` is no answer, whatever its id"));
        let wanted = json!([{"jsonrpc": "2.0", "id": id, "result": {}}]);
        assert!(sent == wanted, "after a ping, `outgoing` should be {wanted}, but it is {sent}");
    }
}

#[test]
fn no_other_request_of_the_servers_passes_for_our_answer() {
    let request = json!({"jsonrpc": "2.0", "id": 7, "method": "roots/list"});
    get_past(request, "a message with any `method` is no answer, even if it has our id");
}

#[test]
fn only_our_own_error_is_an_err() {
    let error = |id| json!({"jsonrpc": "2.0", "id": id, "error": {"code": 1, "message": "no tea"}});
    get_past(error(6), "another request's error is not ours");
    let told = wait_for(7, vec![error(7)], &mut Vec::new()).err().map(|error| error.to_string());
    assert!(told.is_some_and(|text| text.contains("no tea")), "put the server's `error` in an Err");
}

#[test]
fn no_answer_is_an_err() {
    let result = wait_for(7, vec![answer(6, 3)], &mut Vec::new());
    assert!(result.is_err(), "if the messages end without our answer, return an Err");
}
