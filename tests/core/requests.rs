//! What is sent, and what happens when sending fails.

use crate::harness::{Setup, closed_port};
use lesson_kit::{Response, Scripted, Server, call, say};
use miniagent::{Role, json};
use std::time::Duration;

#[test]
fn the_first_request_is_small_and_has_only_three_fields() {
    let setup = Setup::agreeable().set("LLM_MODEL", "gpt-5");
    setup.run(&["Compute (12+8)*3 and write it to result.txt"]).ended(0, &[]);
    let request = &setup.server.received()[0];
    let body = request.json();
    assert_eq!(Vec::from_iter(body.as_object().unwrap().keys()), ["messages", "model", "tools"]);
    assert!(request.body.len() < 3300, "{} bytes", request.body.len());
}

#[test]
fn a_long_chat_uses_one_connection_and_mostly_extends_the_last_request() {
    let model = Scripted::from_fn(|request| {
        let last = request.messages.last().unwrap();
        let sum = last.role == Role::User && last.content.ends_with('0');
        Ok(if sum { call("calculator", json!({"expression": "1"})) } else { say("ok") })
    });
    let setup = Setup::new(Server::scripted(model.clone()));
    let turns: String = (0..200).map(|turn| format!("turn {turn}\n")).collect();
    assert_eq!(setup.run_with_input(&[], &turns).out, "ok\n".repeat(200));
    let sent = model.requests();
    let extending = sent.windows(2).filter(|pair| pair[1].messages.starts_with(&pair[0].messages));
    assert!(extending.count() * 100 >= (sent.len() - 1) * 85);
    assert!(sent.iter().all(|request| request.messages.len() <= 63));
    assert_eq!(setup.saved().len(), 440);
    assert!(setup.server.received().iter().all(|request| request.connection == 0));
}

#[test]
fn loopback_is_never_sent_to_a_proxy() {
    let proxy = Server::start(|_| Response::error(502, "proxied"));
    for host in ["127.0.0.1", "LOCALHOST"] {
        let setup = Setup::agreeable().set("ALL_PROXY", &proxy.url).set("http_proxy", &proxy.url);
        let url = setup.server.url.replace("127.0.0.1", host);
        setup.set("LLM_LOCAL_URL", &url).run(&["task"]).ended(0, &[]);
    }
    assert!(proxy.received().is_empty());
}

#[test]
fn no_server_fails_without_a_retry_and_gives_the_ways_out() {
    let ran = Setup::agreeable().set("LLM_LOCAL_URL", &closed_port()).run(&["task"]);
    ran.ended(1, &["ollama serve", "ollama pull", "LLM_REMOTE_URL", "--demo"]);
    assert!(!ran.err.contains("[Retry]") && ran.out.is_empty());
}

#[test]
fn a_401_names_the_setting_and_the_key_is_never_printed_or_saved() {
    let setup = Setup::responding([Response::error(401, "sk-12345678 is wrong")]);
    let setup = setup.set("LLM_API_KEY", "sk-12345678");
    let ran = setup.run(&["task"]);
    assert!(!ran.ended(1, &["LLM_API_KEY", "is wrong"]).err.contains("sk-1234"));
    assert_eq!(setup.sent().len(), 1);
    setup.run(&["task"]).ended(0, &[]);
    assert!(!setup.read("memory.json").contains("sk-1234"));
}

#[test]
fn a_key_that_cannot_be_a_header_is_named_and_not_sent() {
    let setup = Setup::agreeable().set("LLM_API_KEY", "sk-123\nX-More: 1");
    assert!(!setup.run(&["task"]).ended(1, &["LLM_API_KEY"]).err.contains("sk-123"));
    assert!(setup.sent().is_empty());
}

#[test]
fn a_404_names_the_model_and_the_url() {
    let setup = Setup::responding([Response::new(404, "404 page not found")]);
    setup.run(&["task"]).ended(1, &["qwen3:8b", &setup.server.url, "pulled", "page not found"]);
}

#[test]
fn a_busy_server_and_a_dropped_connection_are_tried_again() {
    let busy = |status| Response::error(status, "busy").header("Retry-After", "0");
    let half = Response::stream(["{\"choi"], Duration::ZERO).header("Content-Length", "99");
    let dated = Response::error(503, "busy").header("Retry-After", "Wed, 21 Oct 2099 07:28:00 GMT");
    for faults in
        [vec![busy(408), busy(429), busy(500)], vec![Response::hang_up(), half], vec![dated]]
    {
        let tries = faults.len() + 1;
        let setup = Setup::responding(faults);
        assert_eq!(setup.run(&["task"]).ended(0, &["[Retry]"]).out, "ok\n");
        assert_eq!(setup.sent().len(), tries);
    }
}

#[test]
fn retries_are_bounded_and_end_with_the_servers_words_clipped() {
    let page = format!("<html>overloaded{}", "!".repeat(9000));
    let busy = move |_: &_| Response::new(502, page.clone()).header("Retry-After", "0");
    let setup = Setup::new(Server::start(busy));
    assert!(setup.run(&["task"]).ended(1, &["502", "overloaded"]).err.len() < 1200);
    assert_eq!(setup.sent().len(), 4);
}

#[test]
fn a_stalled_reply_times_out_and_names_the_setting() {
    let setup = Setup::responding([Response::stream(["{}"], Duration::from_secs(600))]);
    let setup = setup.set("LLM_TIMEOUT", "1");
    setup.run(&["task"]).ended(1, &["LLM_TIMEOUT"]);
}
