//! `cargo lesson N` and `cargo lesson run N`.

use crate::whose::{Whose, exercise_is_a_project};
use lesson_runner::{Lesson, cargo};
use std::io;
use std::process::{Command, ExitCode};

pub fn demo(lesson: &Lesson, arguments: &[&str]) -> io::Result<ExitCode> {
    let target = ["--package", &lesson.package(), "--example", &lesson.demo()];
    hand_over(cargo().arg("run").args(target).arg("--").args(arguments))
}

/// Runs the lesson's run.rs. It holds the solution, unless the feature `exercise` is on.
pub fn exercise(lesson: &Lesson, arguments: &[&str]) -> io::Result<ExitCode> {
    if !lesson.has("exercise.rs") {
        return Err(exercise_is_a_project(lesson));
    }
    let whose = if arguments.contains(&"--solution") { Whose::Solution } else { Whose::Learner };
    let mut arguments = arguments.to_vec();
    arguments.retain(|argument| *argument != "--solution");

    let package = lesson.package();
    let example = lesson.run();
    let mut target = vec!["--package", &package, "--example", &example];
    if whose == Whose::Learner {
        target.extend(["--features", "exercise"]);
    }

    // Building comes first, so that a mistake in the exercise gets a word of advice.
    if !cargo().arg("build").args(&target).status()?.success() {
        let file = whose.file(lesson);
        eprintln!("\n{file} does not compile yet. Start with the first error above.");
        return Ok(ExitCode::FAILURE);
    }
    hand_over(cargo().args(["run", "--quiet"]).args(target).arg("--").args(arguments))
}

/// Becomes the command, so that Ctrl-C reaches the lesson alone, and the lesson decides.
#[cfg(unix)]
pub fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

/// Windows sends Ctrl-C to both programs. The runner ignores it, and waits for the lesson.
#[cfg(windows)]
pub fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    ctrlc::set_handler(|| {}).map_err(io::Error::other)?;
    Ok(ExitCode::from(command.status()?.code().unwrap_or(1) as u8))
}
