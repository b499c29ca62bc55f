//! Each mistake that learners make is named: by a check, or by the page's table of errors.

use lesson_kit::{root, tempdir};
use std::fs;
use std::path::Path;

/// The right code, the mistake that replaces it, and words from the advice that it should get.
type Mistake = (&'static str, &'static str, &'static str);

const PART_1: [Mistake; 3] = [
    (r#".as_str().ok_or("give `path` as text")?"#, ".to_string()", "keeps the quotes"),
    ("            return Ok(());", "break;", "After `break`"),
    (r#"println!("No answer after {MAX_STEPS} steps.");"#, "", "there was no answer"),
];

const PART_2: [Mistake; 13] = [
    ("fs::read_dir(path)?", r#"fs::read_dir(".")?"#, "that `path` names"),
    ("if count > 1", "if false", "several places"),
    ("Read the file, and copy the text exactly", "", "tell it to read"),
    ("content.replace(&old, &new)", "new", "the whole file"),
    (
        "path.starts_with(folder)",
        "path.to_str().unwrap().starts_with(folder.to_str().unwrap())",
        "their text",
    ),
    (
        r#"fs::canonicalize(text(arguments, "path")?)?"#,
        r#"folder.join(text(arguments, "path")?)"#,
        "outside",
    ),
    (r#".trim() != "y""#, r#" == "n""#, "must not run"),
    ("{stderr}{stdout}", "{stdout}", "stderr too"),
    (r#".env_remove("LLM_API_KEY")"#, "", "saw your key"),
    (
        "while let Some(question) = read_line()",
        "for question in io::stdin().lines().flatten()",
        "waits for ever",
    ),
    ("messages.drain(1..end)", "messages.remove(1)", "whole turns"),
    ("messages.drain(1..end)", "messages.drain(0..end)", "system prompt"),
    ("if end == messages.len()", "if false", "Never remove the turn"),
];

/// These do not compile. The words are the compiler's, and the page's table has them too.
const COMPILER: [Mistake; 5] = [
    ("line?", "line", "Serialize"),
    ("ask(messages)?", "ask(messages)", "cannot index into a value of type"),
    (r#"format!("Error: {error}")"#, r#""Error: " + error"#, "cannot add"),
    ("pub fn main", "fn main", "is private"),
    ("reply.clone()", "reply", "moved value"),
];

#[test]
#[ignore = "it compiles a program for each mistake"]
fn each_mistake_is_named() {
    let project = tempdir().unwrap();
    write_project(project.path());
    let check = |code: &str, (right, wrong, advice): Mistake| {
        assert!(code.contains(right), "our program lacks {right}");
        let report = report(project.path(), &code.replace(right, wrong));
        assert!(report.contains(advice), "{wrong:?} should get {advice:?}:\n{report}");
    };

    for mistake in PART_1 {
        check(include_str!("../stages/5.rs"), mistake);
    }
    for mistake in PART_2 {
        check(include_str!("../solution.rs"), mistake);
    }
    for mistake in COMPILER {
        check(include_str!("../stages/5.rs"), mistake);
        assert!(include_str!("../README.md").contains(mistake.2), "the page lacks {}", mistake.2);
    }
}

/// A project whose program is the checks, for the file `exercise.rs` at its top.
fn write_project(project: &Path) {
    let lesson = root().join("lessons/00-one-file");
    let manifest = format!(
        "[package]\nname = 'mistake'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\n\
        [dependencies]\nlesson-one-file.path = {lesson:?}\nserde_json = '1'\n\
        ureq = {{ version = '3', default-features = false }}\n"
    );
    fs::create_dir(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    fs::copy(lesson.join("checks/exercise.rs"), project.join("src/main.rs")).unwrap();
}

/// What the checks say about this code, or what the compiler says if it does not compile.
fn report(project: &Path, code: &str) -> String {
    fs::write(project.join("exercise.rs"), code).unwrap();
    let mut cargo = lesson_runner::cargo();
    cargo
        .current_dir(project)
        .args(["run", "--offline", "--target-dir"])
        .arg(root().join("target"));

    let output = cargo.output().unwrap();
    assert!(!output.status.success(), "the checks passed:\n{code}");
    let report = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    String::from_utf8(report).unwrap()
}
