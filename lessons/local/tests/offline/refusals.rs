//! Requests that get no answer, and unusual ones that do.

use crate::scripted::{Scripted, request};
use serde_json::json;
use std::io::{Read, Write};
use std::net::TcpStream;

fn send(server: &Scripted, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(server.address).unwrap();
    write!(stream, "POST /v1/chat/completions HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

#[test]
fn a_web_page_is_refused_before_the_model_reads_anything() {
    let server = Scripted::start("Hello");
    let body = request(json!({})).to_string();
    let with =
        |headers| send(&server, &format!("{headers}\r\nContent-Length: {}", body.len()), &body);

    assert!(with("Host: 127.0.0.1\r\nOrigin: https://shop.example").starts_with("HTTP/1.1 403"));
    assert!(with("Host: localhost.shop.example:8027").starts_with("HTTP/1.1 403"));
    assert_eq!(*server.tokens_read.lock().unwrap(), 0);
    assert!(with("host: LOCALHOST:8027").starts_with("HTTP/1.1 200"));
}

#[test]
fn a_body_may_come_in_chunks_and_start_with_a_byte_order_mark() {
    let body = format!("\u{feff}{}", request(json!({})));
    let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    let headers = "Host: 127.0.0.1\r\nTransfer-Encoding: chunked";
    assert!(send(&Scripted::start("Hello"), headers, &chunks).contains(r#""content":"Hello""#));
}

#[test]
fn a_request_that_is_too_long_gets_the_error_that_clients_look_for() {
    let server = Scripted::start("Hello");
    for (length, wanted) in [(600, 400), (3_000_000, 413)] {
        let messages = json!([{"role": "user", "content": "a".repeat(length)}]);
        let body = json!({"messages": messages, "stream": true});
        let (status, text) = server.post("chat/completions", &body);
        assert_eq!(status, wanted);
        assert!(text.contains(r#""code":"context_length_exceeded""#), "{text}");
    }
    assert_eq!(*server.tokens_read.lock().unwrap(), 0);
}

#[test]
fn a_bad_field_is_named() {
    let server = Scripted::start("Hello");
    for (fields, words) in [
        (json!({"messages": []}), "`messages`"),
        (json!({"messages": [5]}), "messages[0]: `role`"),
        (json!({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}), "`content`"),
        (json!({"messages": [{"role": "assistant", "tool_calls": [7]}]}), "`tool_calls`"),
        (json!({"tools": ["read"]}), "`tools`"),
        (json!({"temperature": -1}), "`temperature`"),
        (json!({"top_p": "high"}), "`top_p`"),
        (json!({"max_tokens": 0}), "`max_tokens`"),
        (json!({"stop": 5}), "`stop`"),
        (json!({"n": 2}), "`n`"),
        (json!({"tool_choice": "required"}), "`tool_choice`"),
        (json!({"response_format": {"type": "json_object"}}), "`response_format.type`"),
    ] {
        let (status, text) = server.post("chat/completions", &request(fields));
        assert!(status == 400 && text.contains(words), "{words}: {status} {text}");
    }

    assert_eq!(server.post("chat/completions", &json!([1])).0, 400);
    assert_eq!(server.post("inspect/next", &json!({"ids": [999_999]})).0, 400);
    assert_eq!(server.post("embeddings", &json!({})).0, 404);
    assert!(send(&server, "Host: localhost\r\nContent-Length: 1", "{").contains("not JSON"));
}
