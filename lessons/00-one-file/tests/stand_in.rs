//! The stand-in explains the mistakes that people make in their first requests.

use lesson_one_file::stand_in::{Detail, KEY, MAX_REQUESTS, StandIn};
use miniagent::model::http::http_client;
use serde_json::{Value, json};

const JSON: &str = "application/json";

fn server() -> StandIn {
    StandIn::start(std::io::sink(), Detail::Roles)
}

/// Returns the status and the text of the response.
fn post(url: &str, key: &str, content_type: &str, body: &str) -> (u16, String) {
    let request = http_client(url, 60).post(url).content_type(content_type);
    let request = request.header("Authorization", format!("Bearer {key}"));
    let mut response = request.send(body).unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

fn chat(messages: Value) -> Value {
    json!({"model": "m", "messages": messages})
}

fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

fn assert_refused((status, text): (u16, String), words: &str) {
    assert!(status == 400 && text.contains(words), "wanted {words:?}, got {status} {text}");
}

#[test]
fn a_mistake_in_the_http_is_named() {
    let url = server().settings.url;
    let body = chat(json!([user("Hello")])).to_string();
    assert_eq!(post(&url, KEY, JSON, &body).0, 200);

    assert_refused(post(&format!("{url}/chat"), KEY, JSON, &body), "the whole address");
    assert_refused(post(&url, "wrong", JSON, &body), "Authorization");
    assert_refused(post(&url, KEY, "text/plain", &body), "Content-Type");
    assert_refused(post(&url, KEY, JSON, "Hello"), "not JSON");
}

#[test]
fn a_mistake_in_the_body_is_named() {
    let hello = user("Hello");
    let system = json!({"role": "system", "content": "Be brief."});
    let answer = json!({"role": "assistant", "content": "Hi"});
    let call = |arguments: &str| {
        let function = json!({"name": "read_file", "arguments": arguments});
        json!({"role": "assistant", "tool_calls": [{"id": "call_1", "function": function}]})
    };
    let result = |id: Value| json!({"role": "tool", "tool_call_id": id, "content": "x"});
    let with_tools = |tools: Value| json!({"model": "m", "messages": [hello], "tools": tools});
    let no_schema = json!({"type": "function", "function": {"name": "a", "parameters": {}}});

    let cases = [
        (json!([hello]), "must be an object"),
        (json!({"messages": [hello]}), "no `model`"),
        (chat(hello.clone()), "must be a list"),
        (chat(json!(["Hello"])), "messages[0] needs a `role`"),
        (chat(json!([hello, system])), "messages[1] is a system message"),
        (chat(json!([system])), "role `user`"),
        (chat(json!([hello, {"role": "assistant", "content": answer}, hello])), "as it came"),
        (chat(json!([hello, answer])), "own answer"),
        (chat(json!([hello, result(json!("call_1"))])), "no call is waiting"),
        (chat(json!([hello, call("{}")])), "call_1 has no result"),
        (chat(json!([hello, call("{}"), hello])), "before the result of call_1"),
        (chat(json!([hello, call("{}"), result(Value::Null)])), "has null as its `tool_call_id`"),
        (chat(json!([hello, call("{oops"), result(json!("call_1"))])), "`arguments`"),
        (with_tools(json!([])), "at least one tool"),
        (with_tools(json!([{"name": "read_file"}])), "tools[0] must have the shape"),
        (with_tools(json!([no_schema])), "`parameters`"),
        (chat(json!([user(&"tea ".repeat(6000))])), "context"),
    ];
    let url = server().settings.url;
    for (body, words) in cases {
        assert_refused(post(&url, KEY, JSON, &body.to_string()), words);
    }
}

#[test]
fn a_loop_with_no_bound_is_refused_and_the_next_question_is_answered() {
    let url = server().settings.url;
    let ask = |question| post(&url, KEY, JSON, &chat(json!([user(question)])).to_string());
    for _ in 0..MAX_REQUESTS {
        assert_eq!(ask("Hello").0, 200);
    }
    assert_refused(ask("Hello"), "End the loop");
    assert_eq!(ask("Who are you?").0, 200);
}
