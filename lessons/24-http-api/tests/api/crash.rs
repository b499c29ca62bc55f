//! A server that is killed, and data that earlier versions wrote.

use crate::client::Api;
use crate::log::{log, names};
use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{Scripted, calls, offline_config, say, tempdir};
use lesson_sessions::{SessionId, Store};
use miniagent::{Model, Role, Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs, path::Path, sync::Arc, thread, time::Duration};

/// Scripted. It asks for three commands, and the second takes long. Then it answers.
fn three_commands() -> Arc<dyn Model> {
    let wait = if cfg!(windows) { "ping -n 30 127.0.0.1" } else { "sleep 30" };
    Scripted::from_fn(move |request| {
        if request.messages.last().unwrap().role == Role::Tool {
            return Ok(say("Checked."));
        }
        Ok(calls([
            ("exec", json!({"command": "echo paid >> ledger"})),
            ("exec", json!({"command": format!("echo x > begun && {wait}")})),
            ("exec", json!({"command": "echo x > never"})),
        ]))
    })
}

fn serve_until_killed(data: &Path) {
    let mut options = Options::new(data);
    (options.port, options.yes) = (0, true);
    let model = ModelSource::Given(three_commands());
    let server = Server::bind(&offline_config(data), model, &options).unwrap();
    println!("\n{}", server.link());
    server.serve(axum::Router::new()).unwrap();
}

#[test]
fn after_a_kill_a_retry_runs_no_finished_command_again() {
    if let Some(data) = env::var_os("VICTIM_DATA") {
        return serve_until_killed(Path::new(&data));
    }
    let data = tempdir().unwrap();
    let mut victim = Command::new(env::current_exe().unwrap())
        .args(["after_a_kill", "--nocapture"])
        .env("VICTIM_DATA", data.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines().map(Result::unwrap);
    let link = lines.find(|line| line.starts_with("http")).unwrap();
    let (url, token) = link.split_once("/?token=").unwrap();
    let folder = data.path().join("workspaces/a");
    let first = Api { url: url.to_string(), token: token.to_string(), data };

    first.stream("a", "Pay").until("tool_call_finished");
    while !folder.join("begun").exists() {
        thread::sleep(Duration::from_millis(5));
    }
    victim.kill().unwrap();
    victim.wait().unwrap();

    let api = Api::serve(first.data, None, ModelSource::Given(three_commands()), &[]);
    assert_eq!(log(&api, "a").pop().unwrap().1["code"], "INTERRUPTED");
    let run_id = api.call("POST /sessions/a/retry", Value::Null)["run_id"].clone();
    let path = format!("/sessions/a/run/stream?run_id={}", run_id.as_str().unwrap());
    let events: Vec<String> = api.listen(&path).take(2).map(|event| event.name).collect();
    assert_eq!(events, ["run_started", "done"]);

    let made = api.get("/sessions/a/messages")["messages"][1]["tool_calls"].clone();
    for (place, words) in ["Exit code 0", "ended during this call", "not run"].iter().enumerate() {
        assert!(made[place]["result"].as_str().unwrap().contains(words), "{made}");
    }
    assert_eq!(fs::read_to_string(folder.join("ledger")).unwrap().trim(), "paid");
    assert!(!folder.join("never").exists());
    assert_eq!(names(&log(&api, "a")).matches("tool_call_started").count(), 3);
}

#[test]
fn a_stored_session_that_names_file_io_is_shown_and_goes_on() {
    let api = Api::stand_in();
    let arguments = json!({"action": "read", "filename": "a.txt"});
    let function = json!({"name": "file_io", "arguments": arguments.to_string()});
    let messages = json!([
        {"role": "user", "content": "Read it"},
        {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": "c", "content": "tea"},
        {"role": "assistant", "content": "It says tea."},
    ]);
    let file = api.data.path().join("memory.json");
    fs::write(&file, messages.to_string()).unwrap();
    let id = SessionId::new("old").unwrap();
    Store::open(api.data.path()).unwrap().import(&file, Some(&id)).unwrap();

    assert_eq!(api.chat("old", "Echo hi")["content"], "hi");
    let shown = &log(&api, "old")[3].1;
    assert_eq!((&shown["name"], &shown["arguments"]), (&json!("file_io"), &arguments));
    assert_eq!((&shown["result"], &shown["state"]), (&json!("tea"), &json!("done")));
}

#[test]
fn a_session_that_a_terminal_has_open_is_busy_and_its_log_stays_clean() {
    let api = Api::stand_in();
    let terminal = Store::open(api.data.path()).unwrap();
    let id = terminal.create(Some(&SessionId::new("a").unwrap()), "").unwrap().id;
    let claim = terminal.claim(&id).unwrap();
    let chat = json!({"session_id": "a", "message": "Echo hi"});
    assert_eq!(api.refusal("POST /chat", chat), "409 SESSION_BUSY");

    drop(claim);
    api.chat("a", "Echo hi");
    assert_eq!(names(&log(&api, "a")), "run_started reply done");
}
