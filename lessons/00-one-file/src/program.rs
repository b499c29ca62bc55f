//! Starts the learner's `main` as a process of its own, with its settings and its questions.
//!
//! The learner's file is compiled into whatever runs or checks it. So that program starts a second
//! copy of itself, and a variable in the environment tells the copy to be the learner's program.

use crate::{stage_1, stage_2, stage_3, stage_4, stage_5};
use crate::{stage_6, stage_7, stage_8, stage_9, stage_10};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio, Termination};
use std::{env, fmt::Display, thread};

/// Its value is [`LEARNER`], or the number of one of our stages.
const WHICH_PROGRAM: &str = "LESSON_0_PROGRAM";
pub const LEARNER: &str = "learner";

/// Where a program finds its model.
pub struct Settings {
    pub url: String,
    pub model: String,
    pub key: String,
    /// A JSON object with the fields that go into every request.
    pub extra_body: String,
}

/// Call this first in `main`. In the second copy it runs the program, and gives its exit status.
pub fn run_if_child<T: Termination>(learner: fn() -> T) -> Option<ExitCode> {
    let which = env::var(WHICH_PROGRAM).ok()?;
    let status = match which.as_str() {
        "1" => stage_1::main().report(),
        "2" => stage_2::main().report(),
        "3" => stage_3::main().report(),
        "4" => stage_4::main().report(),
        "5" => stage_5::main().report(),
        "6" => stage_6::main().report(),
        "7" => stage_7::main().report(),
        "8" => stage_8::main().report(),
        "9" => stage_9::main().report(),
        "10" => stage_10::main().report(),
        _ => learner().report(),
    };
    Some(status)
}

/// The command that runs a program in `folder`. `which` is [`LEARNER`], or a stage.
pub fn command(which: impl Display, settings: &Settings, folder: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.current_dir(folder);
    command.env(WHICH_PROGRAM, which.to_string());
    command.env("LLM_URL", &settings.url);
    command.env("LLM_MODEL", &settings.model);
    command.env("LLM_API_KEY", &settings.key);
    command.env("LLM_EXTRA_BODY", &settings.extra_body);
    // A `cargo test` that the agent runs builds in its own folder, and prints little.
    command.env("CARGO_TARGET_DIR", "target").env("RUST_BACKTRACE", "0");
    command.env("CARGO_TERM_COLOR", "never");

    // If the user has a proxy, ureq sends it even the requests that are for this computer.
    let direct = env::var("NO_PROXY").or(env::var("no_proxy")).unwrap_or_default();
    let direct = format!("localhost,127.0.0.1,{direct}");
    command.env("NO_PROXY", direct.trim_end_matches(','));
    Ok(command)
}

/// Starts the command, and passes on what the user types until that is `exit`.
pub fn start_chat(command: &mut Command) -> io::Result<Child> {
    let mut child = command.stdin(Stdio::piped()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // A thread waits for the user, so that the caller notices at once when the program ends.
        thread::spawn(move || {
            for line in io::stdin().lines().map_while(Result::ok) {
                if line.trim() == "exit" || writeln!(input, "{line}").is_err() {
                    break;
                }
            }
        });
    }
    Ok(child)
}

/// Starts the command, and gives it the questions as if they were typed.
pub fn start_with(command: &mut Command, questions: &[&str]) -> io::Result<Child> {
    let mut child = command.stdin(Stdio::piped()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // An unfinished program may have ended already, without reading anything.
        let _ = writeln!(input, "{}", questions.join("\n"));
    }
    Ok(child)
}
