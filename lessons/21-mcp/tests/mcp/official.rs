//! Against the protocol's own makers, at the versions in package-lock.json.

use crate::{assert_has, call};
use lesson_common::process::Process;
use lesson_mcp::{Server, ServerSettings};
use miniagent::{Registry, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

fn node(script: &str, probe_timeout: Duration) -> (&'static str, Registry) {
    let lesson = lesson_kit::root().join("lessons/21-mcp");
    assert!(lesson.join("node_modules").is_dir(), "run `npm ci` in lessons/21-mcp");
    let mut settings = ServerSettings::new("t", "node", &[script]);
    settings.cwd = Some(lesson);
    settings.probe_timeout = probe_timeout;
    let server = Server::start(settings, &Default::default()).unwrap();
    let (revision, mut tools) = (server.revision(), Registry::default());
    assert_eq!(server.add_tools(&mut tools).unwrap(), [""; 0]);
    (revision, tools)
}

const REFERENCE: &str = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";

/// Starts an HTTP server on a free loopback port, and connects to it.
fn node_over_http(args: &[&str]) -> (Process, &'static str, Registry) {
    let mut command = Command::new("node");
    command.args(["--import", "./tests/mcp/loopback.mjs"]).args(args);
    command.current_dir(lesson_kit::root().join("lessons/21-mcp"));
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut process = Process::spawn(command).unwrap();

    let mut lines = BufReader::new(process.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let url = lines.find(|line| line.starts_with("http://")).expect("run `npm ci` first");
    let mut settings = ServerSettings::new("t", "", &[]);
    settings.url = Some(url.clone());
    settings.probe_timeout = Duration::from_secs(60);

    let server = Server::start(settings, &Default::default()).unwrap();
    let (revision, mut tools) = (server.revision(), Registry::default());
    assert_eq!(server.add_tools(&mut tools).unwrap(), [""; 0]);
    (process, revision, tools)
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in lessons/21-mcp"]
fn the_reference_server_works_over_http() {
    let (_process, revision, tools) = node_over_http(&[REFERENCE, "streamableHttp"]);
    try_the_reference_server(revision, tools);
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in lessons/21-mcp"]
fn the_official_sdk_accepts_our_headers_in_the_current_revision() {
    let (_process, revision, tools) = node_over_http(&["tests/mcp/sdk-server.mjs", "http"]);
    assert_eq!(revision, "2026-07-28");
    for shop in ["Leeds", "", " 绿茶\r\nX: y"] {
        assert_eq!(call(&tools, "price", json!({"tins": 3, "shop": shop})), "£24");
    }
    assert!(call(&tools, "price", json!({})).starts_with("Error: "));
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in lessons/21-mcp"]
fn the_reference_server_works_through_the_older_handshake() {
    let (revision, tools) = node(REFERENCE, Duration::from_secs(60));
    try_the_reference_server(revision, tools);
}

fn try_the_reference_server(revision: &str, tools: Registry) {
    assert_eq!(revision, "2025-11-25");
    assert_has(&call(&tools, "echo", json!({"message": "绿茶"})), "绿茶");
    assert_has(&call(&tools, "get-sum", json!({"a": 12, "b": 30})), "42");
    assert!(call(&tools, "get-sum", json!({"a": "twelve"})).starts_with("Error: "));
    assert_has(&call(&tools, "get-tiny-image", json!({})), "[image/png, not shown]");
    assert_has(&call(&tools, "get-resource-links", json!({"count": 1})), "[a resource, not shown");
    let weather = call(&tools, "get-structured-content", json!({"location": "Chicago"}));
    assert_eq!(weather.matches("humidity").count(), 1, "{weather}");
    // From here on, it sends log notifications between its answers.
    call(&tools, "toggle-simulated-logging", json!({}));
    let slow = json!({"duration": 0.2, "steps": 2});
    assert_has(&call(&tools, "trigger-long-running-operation", slow), "completed");
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in lessons/21-mcp"]
fn the_official_sdk_works_with_no_handshake_even_if_it_starts_too_slowly_for_the_probe() {
    for probe_timeout in [Duration::from_secs(60), Duration::ZERO] {
        let (revision, tools) = node("tests/mcp/sdk-server.mjs", probe_timeout);
        assert_eq!(revision, "2026-07-28");
        assert_eq!(call(&tools, "price", json!({"tins": 3})), "£24");
        assert!(call(&tools, "price", json!({})).starts_with("Error: "));
    }
}
