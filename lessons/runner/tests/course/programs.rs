//! Runs each lesson's solution, demo and run.rs, and holds the page's `console` blocks to them.
//!
//! A block that starts with `$ cargo lesson run N`, perhaps with a "task", is what run.rs prints
//! with the solution. Any other block is what the demo prints.

use crate::blocks::{Block, blocks};
use crate::{built, lessons};
use lesson_runner::Lesson;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{fs, thread, time::Duration};

#[test]
fn every_solution_passes_at_least_one_check() {
    for lesson in lessons() {
        let mut solution = Command::new(built::program(&lesson, "solution"));
        let output = solution.current_dir(&lesson.folder).output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && !log.contains(" 0 passed"), "{}:\n{log}", lesson.name);
    }
}

#[test]
fn every_shown_output_is_what_the_demo_prints() {
    for lesson in lessons() {
        let mut shown = blocks(lesson.page(), "console");
        shown.retain(|block| run_task(block).is_none());
        expect(&lesson, &lesson.demo(), "", &shown);
    }
}

#[test]
fn every_solution_runs_in_an_agent_and_prints_what_the_page_shows() {
    for lesson in lessons() {
        if !lesson.has("run.rs") {
            continue;
        }
        let mut without_task = Vec::new();
        for block in blocks(lesson.page(), "console") {
            match run_task(&block).as_deref() {
                None => {}
                Some("") => without_task.push(block),
                Some(task) => expect(&lesson, &lesson.run(), task, &[block]),
            }
        }
        expect(&lesson, &lesson.run(), "", &without_task);
    }
}

#[test]
fn every_lesson_answers_help_and_refuses_an_unknown_option() {
    for lesson in lessons() {
        let mut programs = vec![(lesson.demo(), format!("cargo lesson {} ", lesson.number))];
        if lesson.has("run.rs") {
            programs.push((lesson.run(), format!("cargo lesson run {} ", lesson.number)));
        }

        for (target, usage) in programs {
            let run = |option| Command::new(built::program(&lesson, &target)).arg(option).output();
            let help = String::from_utf8(run("--help").unwrap().stdout).unwrap();
            assert!(help.contains(&usage), "{target}: {help}");
            assert_eq!(run("--nonsense").unwrap().status.code(), Some(2), "{target}");
        }
    }
}

/// For a block of `cargo lesson run N`, the task between its quotes, which may be empty.
fn run_task(block: &Block) -> Option<String> {
    let command = block.text.lines().next()?.trim().strip_prefix("$ cargo lesson run ")?;
    Some(command.split('"').nth(1).unwrap_or_default().to_string())
}

fn expect(lesson: &Lesson, target: &str, task: &str, shown: &[Block]) {
    let output = run(lesson, target, task, shown);
    assert!(output.contains("[Demo]"), "{target}: the scripted model is not announced");
    for block in shown {
        let text = &block.text;
        assert!(block.is_in(&output), "{target}: the page shows\n{text}\nbut got\n{output}");
    }
}

/// Returns stdout and stderr, mixed as on a terminal. A page with `<!-- serves: ARGUMENTS -->` has
/// a demo that never ends, so that is stopped once it has printed what the page shows.
fn run(lesson: &Lesson, target: &str, task: &str, shown: &[Block]) -> String {
    let serves = lesson.page().lines().find_map(|line| line.strip_prefix("<!-- serves:"));
    let serves = serves.filter(|_| target == lesson.demo());
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut program = Command::new(built::program(lesson, target))
        .args(serves.unwrap_or_default().trim_end_matches("-->").split_whitespace())
        .args((!task.is_empty()).then_some(task))
        .current_dir(&folder)
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line).ok())
    });

    let mut output = String::new();
    let ended = loop {
        match lines.recv_timeout(Duration::from_secs(120)) {
            Ok(line) => output += &(line.unwrap() + "\n"),
            Err(error) => break error == RecvTimeoutError::Disconnected,
        }
        let all_shown = output.contains("[Demo]") && shown.iter().all(|block| block.is_in(&output));
        if serves.is_some() && all_shown {
            break false;
        }
    };
    if !ended {
        program.kill().unwrap();
    }

    let succeeded = program.wait().unwrap().success();
    assert!(succeeded || serves.is_some(), "{target} failed:\n{output}");
    for left in fs::read_dir(&folder).unwrap().flatten() {
        assert_eq!(left.file_name(), ".scratch", "{target}: left in the checkout");
    }
    output
}
