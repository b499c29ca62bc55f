//! The program itself, on the tiny model.

use crate::tiny;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

fn program(model: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO_BIN_EXE_miniagent-local").unwrap());
    command.arg("--model-dir").arg(model);
    command
}

/// What the program says as it ends with status 2.
fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn serve_prints_settings_that_reach_the_model() {
    let model = tiny::model();
    let mut command = program(model.path());
    let mut child = command.args(["--serve", "--port=0"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let url = lines.find_map(|line| Some(line.strip_prefix("LLM_LOCAL_URL=")?.to_string()));

    let request = ureq::post(format!("{}/chat/completions", url.unwrap()));
    let body = r#"{"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}"#;
    let reply = request.config().proxy(None).build().send(body);
    let reply = reply.and_then(|reply| reply.into_body().read_to_string());
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(reply.unwrap().contains(r#""completion_tokens":1"#));
}

#[test]
#[cfg(unix)]
fn the_agent_gets_its_arguments_and_our_settings_and_its_status_is_ours() {
    let model = tiny::model();

    // With `sh` in place of cargo, `cargo run …` runs the script that is named `run`.
    let script = r#"printf '%s|' "$@" "$LLM_MODE" "$LLM_EXTRA_BODY" "$LLM_API_KEY"; exit 7"#;
    fs::write(model.path().join("run"), script).unwrap();
    let mut command = program(model.path());
    command.current_dir(&model).env("CARGO", "sh").args(["-i", "a task", "-", "--", "--serve"]);
    command.envs([
        ("LLM_MODE", "remote"),
        ("LLM_EXTRA_BODY", "{\"n\":2}"),
        ("LLM_API_KEY", "mine"),
    ]);

    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, "--|-i|a task|-|--|--serve|local|{}|no-key-is-needed|");
    assert_eq!(output.status.code(), Some(7));
}

#[test]
fn a_saved_copy_is_checked_when_it_is_used_and_saving_replaces_nothing() {
    let (model, stick) = (tiny::model(), tempfile::tempdir().unwrap());
    let copy = stick.path().join("granite");
    for _ in 0..2 {
        assert!(program(model.path()).arg("--save").arg(&copy).status().unwrap().success());
    }

    let template = copy.join("chat_template.jinja");
    fs::write(&template, "my own").unwrap();
    let said = complaint(&mut program(&copy));
    assert!(said.contains("chat_template.jinja: the file is damaged") && said.contains("--demo"));

    assert!(complaint(program(model.path()).arg("--save").arg(&copy)).contains("already there"));
    assert_eq!(fs::read_to_string(template).unwrap(), "my own");
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let model = tiny::model();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (arguments, words) in [
        (&["--serve", "a task"][..], "do not go together"),
        (&["--port", "1"], "do not go together"),
        (&["--serve", "--port", "high"], "high"),
        (&["--model", "a/b"], "not both"),
        (&["--serve", "--port", &port], "Try another --port"),
    ] {
        assert!(complaint(program(model.path()).args(arguments)).contains(words), "{arguments:?}");
    }
    assert!(complaint(&mut program(&model.path().join("typo"))).contains("lacks config.json"));
}
