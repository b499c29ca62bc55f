//! Each test leaves a grandchild holding a named pipe open. The pipe ends when it has gone.

use crate::Shell;
use miniagent::json;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::{fs::File, path::Path, thread, time::Duration};

/// The grandchild ignores a polite request. On Linux, `timeout` also moves it to a new group.
const FAMILY: &str = if cfg!(target_os = "linux") {
    "trap '' TERM; timeout 700 sh -c 'exec sleep 600 > pipe' & wait"
} else {
    "trap '' TERM; sleep 600 > pipe & wait"
};

/// Sends one message when the pipe has been opened, and one when nobody holds it any more.
struct Pipe(Receiver<()>);

impl Pipe {
    fn new(path: &Path) -> Pipe {
        assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
        let (sender, news) = mpsc::channel();
        let path = path.to_path_buf();
        thread::spawn(move || {
            let mut pipe = File::open(path).unwrap();
            sender.send(()).unwrap();
            pipe.read_to_end(&mut Vec::new()).unwrap();
            sender.send(())
        });
        Pipe(news)
    }

    fn opens(&self) {
        self.0.recv_timeout(Duration::from_secs(60)).expect("the command never started");
    }

    fn closes(&self) {
        self.0.recv_timeout(Duration::from_secs(60)).expect("a process was left running");
    }
}

#[test]
fn a_timeout_ends_the_whole_family_and_keeps_the_output() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    let seen = shell.call("exec", json!({"command": format!("echo hi; {FAMILY}"), "timeout": 2}));
    assert_eq!(seen, "Error: Timed out after 2 s. If it needs longer, raise `timeout`\nhi\n");
    pipe.opens();
    pipe.closes();
}

#[test]
fn a_timeout_holds_while_nobody_is_looking() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    shell.call("exec", json!({"command": FAMILY, "timeout": 2, "yield_time_ms": 0}));
    pipe.opens();
    pipe.closes();
    assert!(shell.call("write_stdin", json!({"session_id": 1})).contains("Timed out"));
}

#[test]
fn a_cancel_ends_the_whole_family_and_nothing_starts_after_it() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    thread::scope(|scope| {
        let waiting = scope.spawn(|| shell.exec(FAMILY));
        pipe.opens();
        shell.stop.stop();
        assert!(waiting.join().unwrap().starts_with("Error: the command was cancelled"));
    });
    pipe.closes();
    assert_eq!(shell.exec("true"), "Error: interrupted");
}

#[test]
fn terminate_ends_the_whole_family() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    shell.leave_running(FAMILY);
    pipe.opens();
    let seen = shell.call("write_stdin", json!({"session_id": 1, "terminate": true}));
    assert_eq!(seen, "Terminated\n");
    pipe.closes();
}

#[test]
fn what_a_command_leaves_in_the_background_ends_with_it_and_the_model_is_told() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    let seen = shell.exec("exec 3> pipe; sleep 600 > log 2>&1 & echo left");
    assert!(seen.starts_with("Exit code 0\n[What this command left running"), "{seen}");
    assert!(seen.contains("yield_time_ms") && seen.ends_with("\nleft\n"), "{seen}");
    pipe.opens();
    pipe.closes();

    assert_eq!(shell.exec("true & wait; echo tea | cat"), "Exit code 0\ntea\n");
}

#[test]
fn a_stop_ends_a_command_that_nobody_waits_for() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    shell.leave_running(FAMILY);
    pipe.opens();
    shell.stop.stop();
    shell.stop.reset();
    pipe.closes();
}

#[test]
fn the_user_can_list_a_background_command_and_end_it() {
    let mut shell = Shell::with(&[]);
    let config = lesson_kit::offline_config(&shell.path(""));
    let commands = lesson_shell::add_tools(&mut shell.tools, &config, &shell.stop).unwrap();
    let pipe = Pipe::new(&shell.path("pipe"));
    shell.leave_running(FAMILY);
    pipe.opens();
    assert_eq!(commands.running(), [(1, FAMILY.to_string())]);

    assert!(commands.end(1));
    pipe.closes();
    assert!(commands.running().is_empty() && !commands.end(2));
    assert_eq!(shell.call("write_stdin", json!({"session_id": 1})), "Terminated\n");
}

#[test]
fn dropping_the_tools_ends_every_session() {
    let shell = Shell::with(&[]);
    let pipe = Pipe::new(&shell.path("pipe"));
    shell.leave_running(FAMILY);
    pipe.opens();
    drop(shell);
    pipe.closes();
}

/// The test runs a second copy of itself to be the agent.
#[test]
fn killing_the_agent_ends_the_whole_family() {
    if let Ok(workspace) = std::env::var("BE_THE_AGENT_IN") {
        let shell = Shell::with(&[("FILE_BASE_DIR", &workspace)]);
        // Input reaches a command only once it is being watched.
        shell.leave_running(&format!("read go; {FAMILY}"));
        shell.call("write_stdin", json!({"session_id": 1, "chars": "\n", "yield_time_ms": 60_000}));
        return;
    }
    let workspace = lesson_kit::tempdir().unwrap();
    let pipe = Pipe::new(&workspace.path().join("pipe"));
    let mut agent = Command::new(std::env::current_exe().unwrap())
        .arg("killing_the_agent")
        .envs([("BE_THE_AGENT_IN", workspace.path()), ("TMPDIR", workspace.path())])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    pipe.opens();
    agent.kill().unwrap();
    agent.wait().unwrap();
    pipe.closes();
}
