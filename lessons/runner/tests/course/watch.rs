//! `cargo lesson` and `cargo lesson watch`, in a small checkout with two lessons of its own.
//! The runner was compiled in another checkout, so this also shows that a copy checks its own files.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const FAILS: &str = "#[test] fn it_adds() { assert_eq!(1 + 1, 3); }";
const PASSES: &str = "#[test] fn it_adds() { assert_eq!(1 + 1, 2); }";

fn write_checkout(root: &Path) {
    let write = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['lessons/0*']");
    write("lessons/runner/Cargo.toml", "");
    write("lessons/README.md", "| [2. Two](…) |\n| [1. One](…) |");

    for (number, name) in [(1, "one"), (2, "two")] {
        let folder = format!("lessons/0{number}-{name}");
        let package = format!("[package]\nname = 'lesson-{name}'\nedition = '2024'\n");
        let test = "[[test]]\nname = 'exercise'\npath = 'exercise.rs'";
        let hint = "<details><summary>Hint</summary>\nCount again.\n</details>";
        write(&format!("{folder}/Cargo.toml"), &(package + test));
        write(&format!("{folder}/README.md"), &format!("# {number}. Sums\n{hint}"));
        write(&format!("{folder}/exercise.rs"), FAILS);
    }
}

fn runner(root: &Path) -> Command {
    let mut runner = Command::new(crate::built::runner());
    runner.env("CARGO_MANIFEST_DIR", root).env("CARGO_TARGET_DIR", root.join("target"));
    runner.current_dir(root).stderr(Stdio::null());
    runner
}

/// The start of each row of `cargo lesson`.
fn marks(root: &Path) -> Vec<String> {
    let list = String::from_utf8(runner(root).output().unwrap().stdout).unwrap();
    list.lines().take(2).map(|row| row[..7].to_string()).collect()
}

#[test]
fn watch_checks_each_save_gives_hints_and_goes_on_and_the_list_shows_progress() {
    if crate::chosen().is_some() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_checkout(root);
    assert_eq!(marks(root), ["next  2", "      1"]);

    let mut watch = runner(root);
    let mut watch =
        watch.arg("watch").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keys = watch.stdin.take().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let mut expect = |words| assert!(lines.any(|line| line.unwrap().contains(words)), "{words}");

    expect("not yet  it adds");
    writeln!(keys, "h").unwrap();
    expect("Count again.");

    fs::write(root.join("lessons/02-two/exercise.rs"), PASSES).unwrap();
    expect("The next lesson is lessons/01-one/README.md");
    assert_eq!(marks(root), ["done  2", "next  1"]);

    writeln!(keys, "n\nq").unwrap();
    expect("Edit lessons/01-one/exercise.rs");
    assert!(watch.wait().unwrap().success());

    fs::write(root.join("lessons/02-two/exercise.rs"), "broken").unwrap();
    assert!(!runner(root).args(["check", "2"]).output().unwrap().status.success());
    assert_eq!(marks(root), ["next  2", "      1"]);
}
