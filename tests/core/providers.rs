//! What particular providers and networks need, and advice that fits the cause.

use crate::harness::{Setup, closed_port};
use lesson_kit::{Response, Server};
use miniagent::{Client, Config, Model};
use std::io::{Read, Write};

#[test]
fn a_null_in_the_extra_body_removes_a_field() {
    let setup = Setup::agreeable().set("LLM_EXTRA_BODY", r#"{"chat_template_kwargs": null}"#);
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent()[0].get("chat_template_kwargs"), None);
}

#[test]
fn a_url_may_be_complete_or_have_a_query() {
    for (given, path) in [
        ("/v1/chat/completions/", "/v1/chat/completions"),
        ("/v1?api-version=1", "/v1/chat/completions?api-version=1"),
        ("/v1/chat/completions?a=b/", "/v1/chat/completions?a=b/"),
    ] {
        let setup = Setup::agreeable();
        let url = format!("{}{given}", setup.server.url);
        let setup = setup.set("LLM_LOCAL_URL", &url);
        setup.run(&["task"]).ended(0, &[]);
        assert_eq!(setup.server.received()[0].path, path);
    }
}

#[test]
fn advice_fits_the_cause_and_nothing_hopeless_is_retried() {
    for (response, words) in [
        (Response::error(400, "smollm2 does not support tools"), ["refused", "support tools"]),
        (Response::error(429, "Insufficient Balance"), ["refused", "Balance"]),
        (Response::new(200, " ".repeat(11_000_000)), ["10 MB", "max_tokens"]),
    ] {
        let setup = Setup::responding([response]);
        assert!(!setup.run(&["task"]).ended(1, &words).err.contains("Ollama"));
        assert_eq!(setup.sent().len(), 1);
    }
}

#[test]
fn the_library_names_no_flag_of_the_command() {
    let mut config = Config::default();
    config.set("LLM_LOCAL_URL", &closed_port());
    let error = Client::new(&config).unwrap().ask(Vec::new()).unwrap_err().to_string();
    assert!(error.contains("ollama serve") && !error.contains("--demo"), "{error}");
}

/// A listener that sends `greeting` to its first client, and returns that client's first byte.
fn first_byte(greeting: &'static [u8]) -> (String, std::thread::JoinHandle<u8>) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let thread = std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let mut bytes = Vec::from([0; 4096]);
        assert!(stream.read(&mut bytes).unwrap() > 0);
        stream.write_all(greeting).unwrap();
        bytes[0]
    });
    (address, thread)
}

#[test]
fn a_failed_secure_connection_names_the_certificate_setting() {
    let (address, _) = first_byte(b"HTTP/1.1 400 This is not TLS\r\n\r\n");
    let setup = Setup::agreeable().set("LLM_LOCAL_URL", &format!("https://{address}"));
    assert!(!setup.run(&["task"]).ended(1, &["SSL_CERT_FILE"]).err.contains("Ollama"));
}

/// With `socks5h` the proxy looks the name up, so the name goes nowhere else.
#[test]
fn a_socks_proxy_is_used() {
    let (address, proxy) = first_byte(&[5, 255]);
    let setup = Setup::new(Server::start(|_| Response::hang_up()));
    let setup = setup.set("all_proxy", &format!("socks5h://{address}"));
    setup.set("LLM_LOCAL_URL", "http://model.invalid/v1").run(&["task"]).ended(1, &[]);
    assert_eq!(proxy.join().unwrap(), 5, "the first byte of SOCKS 5");
}

#[test]
fn the_proxy_for_https_is_not_used_for_http() {
    let other = Server::start(|_| Response::error(502, "wrong proxy"));
    let (address, proxy) = first_byte(&[5, 255]);
    let setup = Setup::agreeable().set("HTTPS_PROXY", &other.url);
    let setup = setup.set("HTTP_PROXY", &format!("socks5h://{address}"));
    setup.set("LLM_LOCAL_URL", "http://model.invalid/v1").run(&["task"]).ended(1, &[]);
    assert!(other.received().is_empty());
    assert_eq!(proxy.join().unwrap(), 5);
}

#[test]
fn an_error_shows_no_password_or_query_of_the_address() {
    let url = closed_port().replace("://", "://mia:hunter2@") + "/v1?key=hunter3";
    let ran = Setup::agreeable().set("LLM_LOCAL_URL", &url).run(&["task"]);
    assert!(!ran.ended(1, &["/v1/chat/completions"]).err.contains("hunter"));
}
