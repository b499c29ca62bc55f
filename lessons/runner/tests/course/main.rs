//! The checks that keep the pages true. They find the lessons by themselves.
//! While writing one, `LESSON=8 cargo test -p lesson-runner --test course` checks it alone.

mod blocks;
mod built;
mod links;

use blocks::{Block, blocks};
use lesson_runner::{Lesson, root};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{fs, thread, time::Duration};

fn chosen() -> Option<u32> {
    std::env::var("LESSON").ok().map(|number| number.parse().expect("LESSON is a number"))
}

fn lessons() -> Vec<Lesson> {
    let mut lessons = lesson_runner::lessons().unwrap();
    lessons.retain(|lesson| chosen().is_none_or(|number| number == lesson.number));
    assert!(!lessons.is_empty(), "no lesson was found");
    lessons
}

/// The project's own files with this extension, anywhere below `folder`.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let (path, name) = (entry.path(), entry.file_name().display().to_string());
        if path.is_dir() && !name.starts_with('.') && name != "node_modules" {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|end| end == extension) {
            found.push(path);
        }
    }
    found
}

#[test]
fn every_page_has_a_title_its_minutes_its_demo_and_a_readable_length() {
    for lesson in lessons() {
        let (name, number) = (&lesson.name, lesson.number);
        assert!(lesson.title().is_some(), "{name}: the first line must be `# {number}. Title`");
        assert!(lesson.minutes().is_some(), "{name}: say `**N minutes**`");
        assert!(!blocks(&lesson.page, "console").is_empty(), "{name}: show the demo's output");
        assert!(lesson.page.contains(&format!("cargo lesson check {number}")), "{name}: no check");
        let prose = lesson.page.split("```").step_by(2).flat_map(str::split_whitespace);
        let words = prose.filter(|word| word.chars().any(char::is_alphanumeric)).count();
        assert!((500..=1200).contains(&words), "{name}: {words} words outside code blocks");
    }
}

#[test]
fn every_rust_block_is_an_excerpt_of_the_source() {
    let mut paths =
        [files(&root().join("src"), "rs"), files(&root().join("lessons"), "rs")].concat();
    // A learner edits the exercise, and that must not turn a page false.
    paths.retain(|path| !path.ends_with("exercise.rs"));
    let sources: Vec<String> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    for lesson in lessons() {
        for block in blocks(&lesson.page, "rust") {
            let found = sources.iter().any(|source| block.is_in(source));
            assert!(found, "{}: this block is in no source file:\n{}", lesson.name, block.text);
        }
    }
}

#[test]
fn every_solution_passes_at_least_one_check() {
    for lesson in lessons() {
        let mut solution = Command::new(built::program(&lesson, "solution.rs"));
        let output = solution.current_dir(&lesson.folder).output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && !log.contains(" 0 passed"), "{}:\n{log}", lesson.name);
    }
}

#[test]
fn every_shown_output_is_what_the_demo_prints() {
    for lesson in lessons() {
        let shown = blocks(&lesson.page, "console");
        let output = run_demo(&lesson, &shown);
        assert!(output.contains("[Demo]"), "{}: the scripted model is not announced", lesson.name);
        for block in shown {
            let (name, text) = (&lesson.name, &block.text);
            assert!(block.is_in(&output), "{name}: the page shows\n{text}\nbut got\n{output}");
        }
    }
}

#[test]
fn every_lesson_answers_help_and_refuses_an_unknown_option() {
    for lesson in lessons() {
        let run = |option| Command::new(built::program(&lesson, "demo.rs")).arg(option).output();
        let help = String::from_utf8(run("--help").unwrap().stdout).unwrap();
        assert!(help.contains(&format!("cargo lesson {} ", lesson.number)), "{help}");
        assert_eq!(run("--nonsense").unwrap().status.code(), Some(2), "{}", lesson.name);
    }
}

/// Returns stdout and stderr, mixed as on a terminal. A page with `<!-- serves: ARGUMENTS -->` has
/// a demo that never ends, so that one is stopped once it has printed what the page shows.
fn run_demo(lesson: &Lesson, shown: &[Block]) -> String {
    let serves = lesson.page.lines().find_map(|line| line.strip_prefix("<!-- serves:"));
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut demo = Command::new(built::program(lesson, "demo.rs"))
        .args(serves.unwrap_or_default().trim_end_matches("-->").split_whitespace())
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
        if serves.is_some() && shown.iter().all(|block| block.is_in(&output)) {
            break false;
        }
    };
    if !ended {
        demo.kill().unwrap();
    }
    let succeeded = demo.wait().unwrap().success();
    assert!(succeeded || serves.is_some(), "{}: the demo failed:\n{output}", lesson.name);
    for left in fs::read_dir(&folder).unwrap().flatten() {
        assert_eq!(left.file_name(), ".scratch", "{}: left in the checkout", lesson.name);
    }
    output
}
