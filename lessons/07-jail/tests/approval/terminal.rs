//! These tests need a stdin of their own, so each starts itself again as a child process.

use crate::refusal;
use lesson_jail::Approval;
use std::process::{Command, Stdio};
use std::{env, io::Write};

const CHILD: &str = "APPROVAL_TEST_CHILD";

#[test]
fn a_piped_yes_is_not_consent() {
    if env::var_os(CHILD).is_some() {
        assert!(refusal(&mut Approval::terminal(), "write").unwrap().contains("nobody"));
        return;
    }
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"y\n").unwrap();
    drop(writer);
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("a_piped_yes_is_not_consent").env(CHILD, "1").stdin(Stdio::from(reader));
    let log = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(log.contains("ok. 1 passed"), "{log}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs tmux"]
fn a_person_sees_the_whole_call_and_every_key_means_what_it_says() {
    use miniagent::{Hook, ToolCall, json};

    if env::var_os(CHILD).is_some() {
        let mut approval = Approval::terminal();
        let mut verdicts = Vec::new();
        for action in ["one", "two", "three", "four", "four", "five", "six"] {
            let content = format!("{}\u{1b}[2J\u{202e}end", "tea ".repeat(100));
            let call = ToolCall::new("t", json!({"action": action, "content": content}));
            verdicts.push(match approval.refuse(&call, false) {
                Ok(None) => "run",
                Ok(Some(reason)) if reason.contains("nobody") => "nobody",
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
    tmux.wait_for(r"tea \u001b[2J\u{202e}end");
    for (prompt, keys) in [
        ("Allow t one?", &["YES", "Enter"][..]),
        ("Allow t two?", &["maybe", "Enter"]),
        ("stops the task.\nAllow t two?", &["n", "Enter"]),
        ("Allow t three?", &["Enter"]),
        ("Allow t four?", &["a", "Enter"]),
        ("Allow t five?", &["C-d"]),
        ("Allow t six?", &["C-c"]),
    ] {
        tmux.wait_for(prompt);
        tmux.run(&[&["send-keys"], keys].concat());
    }
    tmux.wait_for("verdicts: run no no run run nobody stop");
}

/// A tmux server of the test's own, with its socket in this folder.
#[cfg(unix)]
struct Tmux(lesson_kit::TempDir);

#[cfg(unix)]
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

#[cfg(unix)]
impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
