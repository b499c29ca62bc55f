use crate::{DONE, model, stream, text};
use lesson_kit::{Server, tempdir};
use lesson_streaming::{CtrlC, Screen, StopFlag};
use miniagent::{Agent, console::Console};
use std::process::{self, Command};
use std::{env, sync::Arc, thread, time::Duration};

/// This very test in a process of its own, for what prints or takes signals. `None` in that one.
fn own_process() -> Option<Command> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--quiet"]);
    command.env("OWN_PROCESS", "yes").env("NO_COLOR", "1");
    env::var_os("OWN_PROCESS").is_none().then_some(command)
}

fn answer_on_screen() {
    let pieces =
        [text("<think>secret</think>"), text("Steep\r"), text("\n\x1b[2Jit."), DONE.into()];
    let server = Server::strict(move |_| stream(&pieces));
    let mut agent = Agent::new(Arc::new(model(&server, &StopFlag::default())));
    miniagent::guards::attach(&mut agent, |_, _| {});
    agent.hooks.push(Box::new(Console));
    let screen = Screen::attach(&mut agent);
    assert_eq!(screen.report(&agent.run("How?")), 0);
}

#[test]
fn a_pipe_gets_the_answer_and_no_thinking_or_control_character() {
    let Some(mut process) = own_process() else { return answer_on_screen() };
    let output = process.output().unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert!(out.contains("Steep\n�[2Jit.\n") && !out.contains("secret"), "{out}");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "[Step 1]\nSteep\n�[2Jit.\n");
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_shows_the_answer_once() {
    let Some(process) = own_process() else { return answer_on_screen() };
    let folder = tempdir().unwrap();
    let tmux = || {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S"]).arg(folder.path().join("socket"));
        tmux
    };
    // The shell keeps the pane open after the test, for us to read.
    let shell = ["new-session", "-d", "sh", "-c", r#"OWN_PROCESS=1 "$@"; echo END; read x"#, "sh"];
    let started = tmux().args(shell).arg(process.get_program()).args(process.get_args()).status();
    assert!(started.expect("install tmux").success());
    let pane = loop {
        let output = tmux().args(["capture-pane", "-p"]).output().unwrap();
        let pane = String::from_utf8_lossy(&output.stdout).to_string();
        if pane.contains("END") || !output.status.success() {
            break pane;
        }
        thread::sleep(Duration::from_millis(20));
    };
    tmux().arg("kill-server").status().unwrap();
    assert!(pane.contains("1 passed") && pane.matches("Steep").count() == 1, "{pane}");
}

#[test]
fn the_first_ctrl_c_stops_a_turn_and_the_second_exits() {
    if let Some(mut process) = own_process() {
        let output = process.output().unwrap();
        let stops = String::from_utf8_lossy(&output.stderr).matches("stopping").count();
        return assert!(output.status.code() == Some(130) && stops == 2, "{output:?}");
    }
    let stop = StopFlag::default();
    let ctrl_c = CtrlC::catch(&stop).unwrap();
    let press = || {
        Command::new("sh").args(["-c", &format!("kill -INT {}", process::id())]).status().unwrap();
        while !stop.is_stopped() {
            thread::yield_now();
        }
        1
    };
    assert_eq!(ctrl_c.turn(press), 130);
    assert_eq!(ctrl_c.turn(|| stop.is_stopped().into()), 0);
    ctrl_c.turn(|| {
        press();
        press();
        thread::sleep(Duration::from_secs(60)); // a tool that will not listen
        0
    });
}
