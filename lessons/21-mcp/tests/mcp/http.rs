use crate::{assert_has, call, tools_of};
use lesson_kit::{Received, Response, Server};
use lesson_mcp::ServerSettings;
use miniagent::{Value, json};
use std::time::Duration;

const KEY: &str = "key-of-the-shop";

fn settings(server: &Server) -> ServerSettings {
    let mut settings = ServerSettings::new("t", "", &[]);
    settings.url = Some(format!("{}/mcp", server.url));
    settings.headers.insert("Authorization".into(), format!("Bearer {KEY}"));
    settings.probe_timeout = Duration::from_secs(60);
    settings
}

fn answer(request: &Received, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": request.json()["id"], "result": result})
}

fn tins(request: &Received) -> Value {
    answer(request, json!({"content": [{"type": "text", "text": "12 绿茶"}]}))
}

/// A strict server of an older revision, with one tool. `on_call` answers its calls.
fn older(on_call: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Server {
    Server::start(move |request| {
        let has = |name: &str, value: &str| request.headers.get(name).is_some_and(|v| v == value);
        let in_session = has("mcp-session-id", "s1") && has("mcp-protocol-version", "2025-06-18");
        let result = |result| Response::json(200, &answer(request, result));

        match request.json()["method"].as_str() {
            _ if !has("authorization", &format!("Bearer {KEY}")) => Response::new(401, ""),
            Some("initialize") => {
                result(json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}))
                    .header("Mcp-Session-Id", "s1")
            }
            _ if !in_session => Response::new(400, "no session"),
            Some("tools/list") => result(json!({"tools": [{"name": "n", "inputSchema": {}}]})),
            Some("tools/call") => on_call(request),
            _ => Response::new(202, ""),
        }
    })
}

fn count(server: &Server, method: &str) -> usize {
    server.received().iter().filter(|request| request.json()["method"] == method).count()
}

#[test]
fn a_session_is_opened_used_and_deleted() {
    let server = older(|request| Response::json(200, &tins(request)));
    let tools = tools_of(settings(&server));
    assert_eq!(call(&tools, "n", json!({})), "12 绿茶");

    drop(tools);
    let goodbye = server.received().pop().unwrap();
    assert_eq!((goodbye.method.as_str(), &*goodbye.headers["mcp-session-id"]), ("DELETE", "s1"));
}

#[test]
fn the_answer_is_found_in_a_stream_however_it_is_split() {
    let server = older(|request| {
        let ping = json!({"id": request.json()["id"], "method": "ping"});
        let two_lines = tins(request).to_string().replacen(',', ",\r\ndata: ", 1);
        let stream = format!(": hi\n\nid: 1\ndata:\n\ndata:{ping}\r\n\r\ndata: {two_lines}");
        Response::stream(stream.as_bytes().chunks(2), Duration::ZERO)
    });
    assert_eq!(call(&tools_of(settings(&server)), "n", json!({})), "12 绿茶");
}

#[test]
fn a_failed_call_says_why_and_is_not_sent_again() {
    let server = older(|request| match request.json()["params"]["arguments"]["how"].as_str() {
        Some("hang up") => Response::hang_up(),
        Some("empty") => Response::stream([": bye\n\n"], Duration::ZERO),
        Some("huge") => Response::new(200, " ".repeat(32_000_001)),
        Some("quote the key") => Response::new(403, format!("{KEY} has expired")),
        Some("gateway") => Response::new(504, "<html>"),
        _ => Response::json(200, &tins(request)),
    });
    let tools = tools_of(settings(&server));
    for (how, cause) in [
        ("hang up", "unreachable"),
        ("empty", "no answer"),
        ("huge", "over 32 MB"),
        ("quote the key", "`headers`. It said: [key] has expired"),
        ("gateway", "HTTP 504"),
    ] {
        let seen = call(&tools, "n", json!({"how": how}));
        assert_has(&seen, cause);
        assert_has(&seen, "Check whether the call took effect");
    }
    assert_eq!(count(&server, "tools/call"), 5);
    assert_eq!(call(&tools, "n", json!({})), "12 绿茶");
}

#[test]
fn a_session_that_the_server_forgot_is_opened_again() {
    let server = older(|request| match request.json()["params"]["arguments"]["forget"] {
        Value::Null => Response::json(200, &tins(request)),
        _ => Response::new(404, ""),
    });
    let tools = tools_of(settings(&server));
    assert_has(&call(&tools, "n", json!({"forget": true})), "ended our session");
    assert_eq!(call(&tools, "n", json!({})), "12 绿茶");
    assert_eq!(count(&server, "initialize"), 2);
}

#[test]
fn a_call_to_a_silent_server_times_out() {
    let server = older(|_| Response::stream(["data: {}\n\n"], Duration::from_secs(600)));
    let mut settings = settings(&server);
    settings.timeout = Duration::from_secs(3);
    assert_has(&call(&tools_of(settings), "n", json!({})), "no answer in 3s");
}

#[test]
fn a_wrong_address_or_key_is_explained() {
    for (status, advice) in [(401, "`headers`"), (404, "`url`"), (307, "`url` to /mcp/")] {
        let server = Server::start(move |_| Response::new(status, "").header("Location", "/mcp/"));
        let error = lesson_mcp::Server::start(settings(&server), &Default::default()).err();
        assert_has(&error.unwrap().to_string(), advice);
        assert!(server.received().iter().all(|request| request.path == "/mcp"));
    }
}
