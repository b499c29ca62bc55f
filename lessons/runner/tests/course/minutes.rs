//! Each page's minutes, held to the method that the syllabus states.

use lesson_runner::{Lesson, root};
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const WORDS_A_MINUTE: usize = 100;
const LINES_READ_A_MINUTE: usize = 20;
const LINES_WRITTEN_A_MINUTE: usize = 3;
const MINUTES_FOR_COMMANDS: usize = 10;
/// A small edit may move an estimate by one rounding step, and that should not fail a test.
const ROUNDING: usize = 5;

#[test]
fn every_page_s_minutes_follow_from_its_words_and_lines() {
    if crate::chosen().is_some() {
        return; // a page that is being written has no final length yet
    }
    let mut faults = Vec::new();
    for lesson in crate::lessons() {
        for (index, page) in lesson.pages.iter().enumerate() {
            let stated = lesson_runner::minutes(page).unwrap_or(0) as usize;
            let estimate = estimate(&lesson, index);
            if stated.abs_diff(estimate) > ROUNDING {
                faults
                    .push(format!("lesson {} says {stated}, and needs {estimate}", lesson.number));
            }
        }
    }
    assert!(faults.is_empty(), "correct the page and the syllabus:\n{}", faults.join("\n"));
}

fn estimate(lesson: &Lesson, index: usize) -> usize {
    let page = &lesson.pages[index];
    let read = lines_on_the_page(page) + lines_in_files_to_read(lesson);
    let minutes = crate::words(page) / WORDS_A_MINUTE
        + read / LINES_READ_A_MINUTE
        + lines_to_write(lesson, index) / LINES_WRITTEN_A_MINUTE
        + MINUTES_FOR_COMMANDS;
    (minutes + ROUNDING / 2) / ROUNDING * ROUNDING
}

/// A line with only brackets on it takes no time.
fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| line.chars().any(char::is_alphanumeric)).collect()
}

/// The lines in code blocks, without the folded hints.
fn lines_on_the_page(page: &str) -> usize {
    let unfolded = Regex::new(r"(?s)<details>.*?</details>").unwrap().replace_all(page, "");
    unfolded.split("```").skip(1).step_by(2).map(|block| lines(block).len()).sum()
}

/// The lesson's idea. In part 1, also the core's files that the page links to before the exercise.
fn lines_in_files_to_read(lesson: &Lesson) -> usize {
    let text = lesson.page().split("\n## Exercise").next().unwrap_or_default();
    let core = Regex::new(r"\]\((\.\./\.\./src/[\w/]+\.rs)\)").unwrap();

    let mut files = BTreeSet::from_iter(crate::idea_file(lesson));
    if lesson.number <= 7 {
        files.extend(core.captures_iter(text).map(|link| lesson.folder.join(&link[1])));
    }
    files.iter().map(|file| lines(&fs::read_to_string(file).unwrap_or_default()).len()).sum()
}

/// The solution's lines of code. A learner edits the starter, so that file cannot be counted.
fn lines_to_write(lesson: &Lesson, page: usize) -> usize {
    let code = |file| lines_of_code(&lesson.folder.join(file));
    match (lesson.number, page) {
        (0, 0) => code("stages/5.rs"),
        (0, _) => code("solution.rs") - code("stages/5.rs"),
        _ => code("solution.rs"),
    }
}

fn lines_of_code(file: &Path) -> usize {
    let solution = fs::read_to_string(file).unwrap();
    let mut code = lines(&solution);
    code.retain(|line| !["//", "#[", "use ", "mod "].iter().any(|start| line.starts_with(start)));
    code.len()
}

#[test]
fn each_workshop_route_adds_up_and_has_time_for_the_pages_that_it_links_to() {
    if crate::chosen().is_some() {
        return;
    }
    let read = |page: &str| fs::read_to_string(root().join("lessons").join(page)).expect(page);
    let route = Regex::new(r"\*\*(\d+) minutes.*\s+((?:\|.*\n)+)").unwrap();
    let row = Regex::new(r"(?m)^\| (\d+) \| (\d+) \| (?:\[.*?\]\((.*?)\))?").unwrap();

    let guide = read("WORKSHOP.md");
    assert_eq!(route.find_iter(&guide).count(), 3);
    for route in route.captures_iter(&guide) {
        let mut clock = 0;
        for row in row.captures_iter(&route[2]) {
            let minutes: u32 = row[2].parse().unwrap();
            let needed = row.get(3).and_then(|page| lesson_runner::minutes(&read(page.as_str())));
            assert_eq!(row[1], clock.to_string(), "{}", &row[0]);
            assert!(minutes >= needed.unwrap_or(0), "{} needs {needed:?}", &row[0]);
            clock += minutes;
        }
        assert_eq!(route[1], clock.to_string());
    }
}
