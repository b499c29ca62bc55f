//! The template's program, run as a user runs it. The model is a script behind a loopback server.
#![cfg(unix)]

mod chat;
mod installed;
mod piped;
mod sharing;
mod tmux;

use lesson_kit::{Scripted, Server, TempDir, tempdir};
use miniagent::{Reply, Request, Role, Value};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};
use std::{fs, io::Write};

/// The template, built as an example of this crate. `cargo test --workspace` has built it already.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = lesson_runner::cargo();
    build.args(["build", "--workspace", "--example", "template-23", "--message-format=json"]);
    let output = build.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let built: Value = serde_json::from_str(line).unwrap();
        if let Some(program) = built["executable"].as_str() {
            return PathBuf::from(program);
        }
    }
    panic!("cargo built no program");
});

/// Someone with a home folder of their own, a project in it, and settings that name our server.
struct User {
    home: TempDir,
    project: PathBuf,
    program: PathBuf,
    model: Arc<Scripted>,
    server: Server,
}

/// What a finished program left behind.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl User {
    fn new(model: Arc<Scripted>) -> User {
        let home = tempdir().unwrap();
        let project = home.path().canonicalize().unwrap().join("shop");
        fs::create_dir(&project).unwrap();

        let server = Server::scripted(model.clone());
        let url = &server.url;
        let settings = format!(
            "LLM_MODEL=scripted\nLLM_LOCAL_URL={url}\nSEARCH_URL={url}\nWEB_SCOPE=listed\n\
            CONTEXT_TOKENS=32000\n"
        );
        write(&home.path().join(".config/miniagent/.env"), &settings);
        User { home, project, program: PROGRAM.clone(), model, server }
    }

    /// Starts `program` in the project, with none of the developer's own settings.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project);
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        command.env("LANG", "C.UTF-8");
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        finish(self.command(&self.program).args(arguments), "")
    }
}

fn finish(command: &mut Command, input: &str) -> Run {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A model with a list of replies for each task. A task is known by how it starts.
fn script<const N: usize>(tasks: [(&'static str, Vec<Reply>); N]) -> Arc<Scripted> {
    Scripted::from_fn(move |request| {
        let (task, step) = task_and_step(request);
        let known = tasks.iter().find(|(start, _)| task.starts_with(start));
        let reply = known.and_then(|(_, replies)| replies.get(step));
        Ok(reply.ok_or(format!("the script has no step {step} for {task:?}"))?.clone())
    })
}

/// The newest task, and how many replies it has had.
fn task_and_step(request: &Request) -> (&str, usize) {
    let messages = &request.messages;
    let place = messages.iter().rposition(|message| message.role == Role::User).unwrap();
    let replies = messages[place..].iter().filter(|message| message.role == Role::Assistant);
    (&messages[place].content, replies.count())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
