use super::{Client, RemoteTool};
use miniagent::{Result, Tool, Value, json};
use std::io::{self, BufRead, BufReader, Cursor};
use std::sync::{Arc, Mutex};

/// Runs `work` with a client whose server says `incoming`. Also returns what the client sent.
/// The last request had the id 6, so the next one should have 7.
fn talk<T>(incoming: &[Value], work: impl FnOnce(Client) -> T) -> (T, Vec<Value>) {
    let text: String = incoming.iter().map(|message| format!("{message}\n")).collect();
    let (sent, to_server) = io::pipe().unwrap();
    let from_server = Box::new(Cursor::new(text));
    let result = work(Client { from_server, to_server: Box::new(to_server), last_id: 6 });

    let sent = BufReader::new(sent).lines().map(|line| line.unwrap().parse().unwrap());
    (result, sent.collect())
}

fn count(mut client: Client) -> Result<Value> {
    client.request("count", json!({"tea": "sencha"}))
}

fn answer(id: u64, tins: u32) -> Value {
    json!({"id": id, "result": {"tins": tins}})
}

/// Puts `first` ahead of our answer, and returns what the client sent after its request.
fn get_past(first: Value, advice: &str) -> Vec<Value> {
    let (got, sent) = talk(&[first, answer(7, 12), answer(8, 0)], count);
    let got = got.map_or_else(|error| format!("the error {error}"), |result| result.to_string());
    let wanted = r#"{"tins":12}"#;
    assert!(got == wanted, "{advice}. The result is {wanted}, and you gave {got}");
    sent.into_iter().skip(1).collect()
}

#[test]
fn each_request_is_sent_with_the_next_id() {
    let (_, sent) = talk(&[answer(7, 12), answer(8, 3)], |mut client| {
        let _ = client.request("count", json!({}));
        count(client)
    });
    let wanted = json!({"jsonrpc": "2.0", "id": 8, "method": "count", "params": {"tea": "sencha"}});
    let advice = "add 1 to `self.last_id` for each request. The second one here should be";
    assert!(sent.get(1) == Some(&wanted), "{advice} {wanted}, but you sent {}", json!(sent));
}

#[test]
fn a_notification_and_a_late_answer_are_skipped() {
    let sent = get_past(json!({"method": "notifications/message"}), "skip a notification");
    assert!(sent.is_empty(), "a notification has no id, and must get no answer");
    get_past(answer(6, 3), "the answer to request 6 is not the answer to request 7");
}

#[test]
fn a_ping_is_answered_even_if_its_id_is_the_same_as_ours() {
    let advice = "a message with a `method` is not an answer, whatever its id";
    for id in [json!(7), json!("first")] {
        let sent = json!(get_past(json!({"id": id, "method": "ping"}), advice));
        let wanted = json!([{"jsonrpc": "2.0", "id": id, "result": {}}]);
        assert!(sent == wanted, "after a ping you should send {wanted}, but you sent {sent}");
    }
    get_past(json!({"id": 7, "method": "roots/list"}), advice);
}

#[test]
fn only_our_own_error_is_an_err() {
    let error = |id| json!({"id": id, "error": {"code": 1, "message": "no tea"}});
    get_past(error(6), "another request's error is not ours");
    let told = talk(&[error(7)], count).0.err().map(|error| error.to_string());
    assert!(told.is_some_and(|text| text.contains("no tea")), "put the server's `error` in an Err");
}

fn call_tool(is_error: bool) -> (Result<String>, Vec<Value>) {
    let content = json!([{"type": "text", "text": "12"}, {"type": "text", "text": "tins"}]);
    talk(&[json!({"id": 7, "result": {"content": content, "isError": is_error}})], |client| {
        let client = Arc::new(Mutex::new(client));
        let spec = json!({"name": "stock_count"});
        RemoteTool { client, remote_name: "stock.count".into(), spec }.call(&json!({"tea": "a"}))
    })
}

#[test]
fn the_tool_calls_the_server_and_returns_its_text() {
    let (got, sent) = call_tool(false);
    let got = got.expect("`isError` is false, so the call should work");
    assert!(got == "12\ntins", "return each block's text on a line of its own, not {got:?}");

    let wanted = json!({"name": "stock.count", "arguments": {"tea": "a"}});
    let is_right = sent[0]["method"] == "tools/call" && sent[0]["params"] == wanted;
    assert!(is_right, "request \"tools/call\" with {wanted}. You sent {}", sent[0]);

    let told = call_tool(true).0.err().map(|error| error.to_string());
    assert!(told.as_deref() == Some("12\ntins"), "with `isError`, return the text as an Err");
}
