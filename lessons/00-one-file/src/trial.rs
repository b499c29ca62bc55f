//! Runs a program against a new stand-in server, and records what happens.

use crate::stand_in::{Detail, Exchange, StandIn};
use crate::{program, shop};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{fmt::Display, thread};

/// A working program needs a small part of one second.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);
/// A program that is stuck in a loop may print without end.
const MAX_OUTPUT_BYTES: u64 = 200_000;

pub struct Trial {
    /// What the program and the server printed, mixed as on a terminal.
    pub output: String,
    pub exchanges: Vec<Exchange>,
    /// False if the program had to be stopped.
    pub ended: bool,
}

/// `which` is [`program::LEARNER`], or the number of one of our stages.
pub fn run(which: impl Display, questions: &[&str]) -> io::Result<Trial> {
    let parent = lesson_kit::tempdir()?;
    run_in(&shop::create(parent.path())?, which, questions, TIME_LIMIT)
}

/// The same, in a folder that the caller has made.
pub fn run_in(
    folder: &Path,
    which: impl Display,
    questions: &[&str],
    limit: Duration,
) -> io::Result<Trial> {
    let logs = lesson_kit::tempdir()?;
    let log_path = logs.path().join("output");
    let log = File::options().create(true).append(true).open(&log_path)?;

    let server = StandIn::start(log.try_clone()?, Detail::Roles);
    let mut command = program::command(which, &server.settings, folder)?;
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = program::start_with(&mut command, questions)?;
    let ended = wait(&mut child, &log, limit)?;

    let mut output = Vec::new();
    File::open(&log_path)?.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    let output = String::from_utf8_lossy(&output).into_owned();
    Ok(Trial { output, exchanges: server.exchanges(), ended })
}

/// Returns whether the child ended by itself.
fn wait(child: &mut Child, log: &File, limit: Duration) -> io::Result<bool> {
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > limit || log.metadata()?.len() > MAX_OUTPUT_BYTES {
            child.kill()?;
            child.wait()?;
            return Ok(false);
        }
        thread::sleep(Duration::from_millis(5));
    }
    Ok(true)
}
