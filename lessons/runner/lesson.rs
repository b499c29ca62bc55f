//! `cargo lesson`: lists the lessons, runs a demo, or checks an exercise.

use lesson_runner::{Lesson, cargo, lessons};
use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str = "
cargo lesson N                   run lesson N's demo, offline
cargo lesson N --live [\"task\"]   run it on the model in .env (--help says more)
cargo lesson check N             check your exercise (--solution checks ours)
Each lesson's page is lessons/NN-name/README.md. The minutes are estimates.";

fn main() -> io::Result<ExitCode> {
    let lessons = lessons()?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let find = |number: &str| lessons.iter().find(|lesson| number.parse() == Ok(lesson.number));
    let done = match arguments[..] {
        [] | ["--help" | "-h"] => {
            let _ = writeln!(io::stdout(), "{}", list(&lessons)); // the pipe may have closed
            return Ok(ExitCode::SUCCESS);
        }
        ["check", number] => find(number).map(|lesson| check(lesson, "exercise")),
        ["check", number, "--solution"] => find(number).map(|lesson| check(lesson, "solution")),
        [number, ref rest @ ..] => find(number).map(|lesson| run(lesson, rest)),
    };
    done.unwrap_or_else(|| {
        eprintln!("There is no `cargo lesson {}`.\n\n{}", arguments.join(" "), list(&lessons));
        Ok(ExitCode::from(2))
    })
}

fn list(lessons: &[Lesson]) -> String {
    let mut text = String::new();
    for lesson in lessons {
        let (minutes, title) = (lesson.minutes().unwrap_or(0), lesson.title().unwrap_or_default());
        text += &format!("{:>2}  {:<14}{minutes:>3} min  {title}\n", lesson.number, lesson.name);
    }
    text + USAGE
}

fn run(lesson: &Lesson, arguments: &[&str]) -> io::Result<ExitCode> {
    let mut command = cargo();
    command.args(["run", "--package", &lesson.package(), "--example", &lesson.demo(), "--"]);
    hand_over(command.args(arguments))
}

/// Becomes the command, so that Ctrl-C reaches the lesson alone, and the lesson decides.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Ok(ExitCode::from(command.status()?.code().unwrap_or(1) as u8))
}

/// `target` is `exercise` or `solution`: a test target, and the name of its file.
fn check(lesson: &Lesson, target: &str) -> io::Result<ExitCode> {
    let file = format!("lessons/{:02}-{}/{target}.rs", lesson.number, lesson.name);
    let test = ["test", "--package", &lesson.package(), "--test", target];
    if !cargo().args(test).arg("--no-run").status()?.success() {
        println!("\n{file} does not compile yet. Start with the first error above.");
        return Ok(ExitCode::FAILURE);
    }
    let mut command = cargo();
    command.args(test).args(["--", "--color=never"]).env("RUST_BACKTRACE", "0");
    let output = command.stdin(Stdio::null()).output()?;
    let log = String::from_utf8_lossy(&output.stdout);
    println!("\n{}", in_plain_words(&log));
    if output.status.success() {
        println!("{file} passes every check.");
        return Ok(ExitCode::SUCCESS);
    }
    if !log.contains("test result:") {
        println!("The checks crashed:\n{}", String::from_utf8_lossy(&output.stderr));
    }
    println!("Not there yet. Edit {file} and check again; the lesson's page has hints.");
    Ok(ExitCode::FAILURE)
}

/// Tests are named for what they expect, so each name reads as a sentence.
fn in_plain_words(log: &str) -> String {
    let mut text = String::new();
    let mut results: Vec<(&str, &str)> =
        log.lines().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... ")).collect();
    results.sort();
    for (name, result) in results {
        let sentence = name.trim_start_matches("checks::").replace('_', " ");
        text +=
            &format!("{:>8}  {sentence}\n", if result == "FAILED" { "not yet" } else { result });
        let after_name = log.split(&format!("---- {name} stdout ----")).nth(1).unwrap_or_default();
        let details = after_name
            .lines()
            .take_while(|line| !line.starts_with("---- ") && *line != "failures:");
        for line in details.filter(|line| !line.is_empty() && !line.starts_with("note: run with")) {
            match line.split_once(" panicked at ") {
                Some((_, place)) => text += &format!("            at {place}\n"),
                None => text += &format!("            {line}\n"),
            }
        }
    }
    text
}
