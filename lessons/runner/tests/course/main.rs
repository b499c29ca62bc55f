//! The checks that keep the pages true. They find the lessons by themselves.
//! While writing one, `LESSON=8 cargo test -p lesson-runner --test course` checks it alone.

mod blocks;
mod built;
mod chinese;
mod circles;
mod commands;
mod imports;
mod links;
mod map;
mod minutes;
mod programs;
mod watch;

use blocks::blocks;
use lesson_runner::{Lesson, root};
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};

fn chosen() -> Option<u32> {
    std::env::var("LESSON").ok().map(|number| number.parse().expect("LESSON is a number"))
}

/// Whether this file is to be checked. With LESSON, only that lesson's files are.
fn is_chosen(file: &Path) -> bool {
    chosen().is_none() || file.starts_with(&lessons()[0].folder)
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

/// Every page that a person reads, in both languages.
fn pages() -> Vec<PathBuf> {
    let mut pages = files(&root().join("lessons"), "md");
    pages.extend(fs::read_dir(root()).unwrap().flatten().map(|entry| entry.path()));

    // A page's name is in capitals. The other files are samples, and some are broken on purpose.
    let is_page = Regex::new(r"^[A-Z0-9-]+(\.zh)?\.md$").unwrap();
    pages.retain(|page| is_page.is_match(&page.file_name().unwrap().to_string_lossy()));
    pages.retain(|page| !page.ends_with("SKILL.md") && !page.ends_with("AGENTS.md"));
    pages
}

/// The first of its own source files that the page links to. That file holds the lesson's idea.
fn idea_file(lesson: &Lesson) -> Option<PathBuf> {
    let link = Regex::new(r"\]\(((?:template/)?src/[\w/]+\.rs)\)").unwrap();
    let text = lesson.page().split("\n## Exercise").next()?;
    Some(lesson.folder.join(&link.captures(text)?[1]))
}

/// How many words a page has outside its code blocks.
fn words(page: &str) -> usize {
    let prose = page.split("```").step_by(2).flat_map(str::split_whitespace);
    prose.filter(|word| word.chars().any(char::is_alphanumeric)).count()
}

#[test]
fn a_page_that_shows_the_demos_helper_links_to_what_stands_for_it_elsewhere() {
    for lesson in lessons() {
        let shows_helper =
            ["lesson.agent(", "lesson.chat"].iter().any(|call| lesson.page().contains(call));
        let explained = lesson.number == 26 || lesson.page().contains("../26-your-agent/README.md");
        assert!(!shows_helper || explained, "{}: link to lesson 26", lesson.name);
    }
}

#[test]
fn every_page_has_a_title_its_minutes_its_demo_and_a_readable_length() {
    for lesson in lessons() {
        let (name, number) = (&lesson.name, lesson.number);
        assert!(lesson.title().is_some(), "{name}: the first line must be `# {number}. Title`");
        assert!(lesson.minutes() > 0, "{name}: say `**N minutes**`");
        assert!(!blocks(lesson.page(), "console").is_empty(), "{name}: show the demo's output");
        for (file, command) in [("exercise.rs", "check"), ("run.rs", "run")] {
            let command = format!("cargo lesson {command} {number}");
            assert!(
                !lesson.has(file) || lesson.page().contains(&command),
                "{name}: show {command}"
            );
        }

        // Lesson 0 must be enough alone, for a reader who starts from nothing.
        let most = if number == 0 { 1800 } else { 1200 };
        for page in &lesson.pages {
            let words = words(page);
            assert!((500..=most).contains(&words), "{name}: {words} words outside code blocks");
        }
    }
}

#[test]
fn every_rust_block_is_an_excerpt_of_the_file_that_it_names() {
    let mut faults = Vec::new();
    for lesson in lessons() {
        for block in blocks(&lesson.pages.concat(), "rust") {
            let path = block.from.clone().unwrap_or_default();
            let source = fs::read_to_string(root().join(&path)).unwrap_or_default();

            // A learner edits the exercise, and that must not turn a page false.
            if path.ends_with("exercise.rs") || !block.is_in(&source) {
                faults.push(format!("{}: not in {path:?}:\n{}", lesson.name, block.text));
            }
        }
    }
    let advice = "Put <!-- from: PATH --> above each rust block";
    assert!(faults.is_empty(), "{}\n{advice}", faults.join("\n"));
}

#[test]
fn no_path_of_the_checkout_is_compiled_in() {
    let compiled_in = Regex::new(r#"env!\("CARGO_(MANIFEST|TARGET|BIN_EXE)"#).unwrap();
    let folders = ["lessons", "src", "tests"].map(|folder| root().join(folder));
    let mut faults: Vec<_> = folders.iter().flat_map(|folder| files(folder, "rs")).collect();
    faults
        .retain(|file| is_chosen(file) && compiled_in.is_match(&fs::read_to_string(file).unwrap()));
    assert!(faults.is_empty(), "a copy would use the original. Use `root()` in {faults:#?}");
}
