//! `cargo lesson check N`: runs an exercise's tests, and reports them in plain words.

use crate::progress;
use crate::whose::{Whose, exercise_is_a_project};
use lesson_runner::{Lesson, cargo};
use std::io;
use std::process::{ExitCode, Stdio};

/// Puts a failure's details under the name of its check.
const INDENT: &str = "            ";

#[derive(Default)]
pub struct Checked {
    pub passed: bool,
    /// Each check with its result. It is empty if the code does not compile.
    pub report: String,
}

pub fn once(lesson: &Lesson, whose: Whose) -> io::Result<ExitCode> {
    if whose == Whose::Learner && !lesson.has("exercise.rs") {
        return Err(exercise_is_a_project(lesson));
    }
    let passed = check(lesson, whose)?.passed;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs the checks, prints their results, and records whether the lesson is done.
pub fn check(lesson: &Lesson, whose: Whose) -> io::Result<Checked> {
    let checked = run_checks(lesson, whose)?;
    if whose == Whose::Learner {
        progress::record(lesson, checked.passed)?;
        if checked.passed
            && let Some(next) = progress::next(Some(lesson))?
        {
            println!("The next lesson is {}", next.path_of("README.md"));
        }
    }
    Ok(checked)
}

fn run_checks(lesson: &Lesson, whose: Whose) -> io::Result<Checked> {
    let file = whose.file(lesson);
    let test = ["test", "--package", &lesson.package(), "--test", whose.target()];

    if !cargo().args(test).arg("--no-run").stdin(Stdio::null()).status()?.success() {
        println!("\n{file} does not compile yet. Start with the first error above.");
        return Ok(Checked::default());
    }

    let mut command = cargo();
    command.args(test).args(["--", "--color=never"]).env("RUST_BACKTRACE", "0");
    let output = command.stdin(Stdio::null()).output()?;
    let log = String::from_utf8_lossy(&output.stdout);
    let report = in_plain_words(&log);
    println!("\n{report}");

    if output.status.success() {
        println!("{file} passes every check.");
        if lesson.has("run.rs") {
            let option = if whose == Whose::Solution { " --solution" } else { "" };
            println!("Now watch it work: cargo lesson run {}{option}", lesson.number);
        }
        return Ok(Checked { passed: true, report });
    }

    if !log.contains("test result:") {
        println!("The checks crashed:\n{}", String::from_utf8_lossy(&output.stderr));
    }
    println!("Not finished yet. Edit {file}. The lesson's page has hints.");
    Ok(Checked { passed: false, report })
}

/// Tests are named for what they expect, so each name reads as a sentence.
fn in_plain_words(log: &str) -> String {
    let mut text = String::new();
    for (name, result) in results(log) {
        let verdict = if result == "FAILED" { "not yet" } else { result };
        let sentence = name.trim_start_matches("checks::").replace('_', " ");
        text += &format!("{verdict:>8}  {sentence}\n");
        text += &details(log, name);
    }
    text
}

/// Each test's name and result, from lines such as `test checks::it_adds ... ok`.
fn results(log: &str) -> Vec<(&str, &str)> {
    let mut results = Vec::new();
    for line in log.lines() {
        if let Some(rest) = line.strip_prefix("test ") {
            results.extend(rest.split_once(" ... "));
        }
    }
    // Tests end in any order. Stages come in order, and a sort would put stage 10 before stage 2.
    if !log.starts_with("test stage") {
        results.sort();
    }
    results
}

/// What a failed test printed, without the lines that only describe the panic.
fn details(log: &str, name: &str) -> String {
    let Some((_, rest)) = log.split_once(&format!("---- {name} stdout ----")) else {
        return String::new();
    };

    let mut text = String::new();
    for line in rest.lines() {
        if line.starts_with("---- ") || line == "failures:" {
            break;
        }
        if line.is_empty() || line.starts_with("note: run with") {
            continue;
        }
        match line.split_once(" panicked at ") {
            Some((_, place)) => text += &format!("{INDENT}at {place}\n"),
            None => text += &format!("{INDENT}{line}\n"),
        }
    }
    text
}
