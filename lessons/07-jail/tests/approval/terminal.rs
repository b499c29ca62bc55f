//! These tests need a stdin of their own, so each starts itself again as a child process.
#![cfg(unix)]

use crate::refusal;
use lesson_jail::Approval;
use std::io::{IsTerminal, Write};
use std::process::Command;
use std::{env, fs::File};

const CHILD: &str = "APPROVAL_TEST_CHILD";

/// A new terminal that no window shows.
fn unused_terminal() -> File {
    File::options().read(true).write(true).open("/dev/ptmx").unwrap()
}

/// Runs one test of this file again, with the streams that `child` was given.
fn passes_as_child(child: &mut Command, test: &str) {
    let output = child.arg(test).env(CHILD, "1").output().unwrap();
    let log = String::from_utf8(output.stdout).unwrap();
    assert!(log.contains("ok. 1 passed"), "{log}");
}

/// Stderr is a terminal here, so only the check of stdin can refuse.
#[test]
fn a_piped_yes_is_not_consent() {
    if env::var_os(CHILD).is_some() {
        assert!(std::io::stderr().is_terminal());
        let refusal = refusal(&mut Approval::terminal(), "write");
        assert_eq!(refusal.as_deref(), Some(lesson_jail::NOBODY));
        return;
    }
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"y\n").unwrap();
    drop(writer);

    let mut child = Command::new(env::current_exe().unwrap());
    passes_as_child(child.stdin(reader).stderr(unused_terminal()), "a_piped_yes_is_not_consent");
}

#[test]
fn nobody_is_asked_a_question_that_they_cannot_see() {
    if env::var_os(CHILD).is_some() {
        assert!(std::io::stdin().is_terminal());
        assert!(!lesson_jail::someone_is_at_terminal());
        return;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    passes_as_child(child.stdin(unused_terminal()), "nobody_is_asked_a_question");
}

#[test]
#[ignore = "needs tmux"]
fn a_person_sees_the_whole_call_and_every_key_means_what_it_says() {
    use miniagent::{Hook, ToolCall, json};

    if env::var_os(CHILD).is_some() {
        let mut approval = Approval::terminal();
        let mut verdicts = Vec::new();
        for tool in ["one", "two", "three", "four", "four", "five", "six"] {
            let content = format!("first\n{}\u{1b}[2J\u{202e}end", "tea ".repeat(100));
            let call = ToolCall::new(tool, json!({"content": content, "path": "a"}));
            verdicts.push(match approval.refuse(&call, false) {
                Ok(None) => "run",
                Ok(Some(reason)) if reason.contains("nobody") => "nobody",
                Ok(Some(reason)) if reason.ends_with("No, Use Tea") => "words",
                Ok(Some(_)) => "no",
                Err(_) => "stop",
            });
        }
        println!("verdicts: {}", verdicts.join(" "));
        std::io::stdin().read_line(&mut String::new()).unwrap(); // keeps the screen up
        return;
    }
    let tmux = Tmux(lesson_kit::tempdir().unwrap());
    let (program, child) =
        (env::current_exe().unwrap().display().to_string(), format!("{CHILD}=1"));
    let test = ["env", &child, &program, "--ignored", "--nocapture", "a_person_sees"];
    tmux.run(&[&["new-session", "-d", "-x", "200", "-y", "100"][..], &test].concat());
    tmux.wait_for("  content:\n  | first\n  | tea tea");
    tmux.wait_for(r"tea \u{1b}[2J\u{202e}end");
    tmux.wait_for("end\n  path: a\nAllow one? [y]es, [a]lways for any one call, [n]o, or say");
    for (prompt, keys) in [
        ("Allow one?", &["YES", "Enter"][..]),
        ("Allow two?", &["No, Use Tea", "Enter"]),
        ("Allow three?", &["Enter"]),
        ("Allow four?", &["a", "Enter"]),
        ("Allow five?", &["C-d"]),
        ("Allow six?", &["C-c"]),
    ] {
        tmux.wait_for(prompt);
        tmux.run(&[&["send-keys"], keys].concat());
    }
    tmux.wait_for("verdicts: run words no run run nobody stop");
}

/// A tmux server of the test's own, with its socket in this folder.
struct Tmux(lesson_kit::TempDir);

impl Tmux {
    fn command(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S"]).arg(self.0.path().join("socket"));
        tmux
    }

    fn run(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn wait_for(&self, text: &str) {
        let started = std::time::Instant::now();
        loop {
            let screen = self.run(&["capture-pane", "-p", "-J"]);
            if screen.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").contains(text) {
                return;
            }
            assert!(started.elapsed().as_secs() < 60, "never saw {text:?} in:\n{screen}");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
