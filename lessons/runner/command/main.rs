//! `cargo lesson`: lists the lessons, runs a demo, checks or runs an exercise, or starts a project.

mod check;
mod new;
mod run;

use lesson_runner::{Lesson, lessons};
use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = r#"
cargo lesson N                   run lesson N's demo, offline
cargo lesson N --live ["task"]   run the lesson on the model in .env (--help says more)
cargo lesson check N             check your exercise (--solution checks ours)
cargo lesson run N ["task"]      run your exercise in an agent (also --live, --solution)
cargo lesson new DIR             start a project of your own (--full for lesson 23's agent)

Start with lessons/00-one-file/README.md. The minutes are estimates."#;

/// The exit status for a command line that makes no sense.
const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    match obey() {
        Ok(status) => status,
        Err(error) => {
            eprintln!("Error: {error}");
            ExitCode::from(BAD_USAGE)
        }
    }
}

fn obey() -> io::Result<ExitCode> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os().skip(1) {
        match argument.into_string() {
            Ok(text) => arguments.push(text),
            Err(other) => return Err(io::Error::other(format!("{other:?} is not UTF-8 text"))),
        }
    }
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();

    match words[..] {
        [] | ["--help" | "-h"] | ["check" | "run" | "new", "--help" | "-h"] => {
            let _ = writeln!(io::stdout(), "{}", list()?); // the pipe may have closed
            Ok(ExitCode::SUCCESS)
        }
        ["new", ref rest @ ..] => new::new(rest),
        ["check", number] => check::check(&find(number)?, Whose::Learner),
        ["check", number, "--solution"] => check::check(&find(number)?, Whose::Solution),
        ["check", ..] => Err(io::Error::other("write `cargo lesson check N [--solution]`")),
        ["run"] => Err(io::Error::other("say which lesson to run: `cargo lesson run N`")),
        ["run", number, ref rest @ ..] => run::exercise(&find(number)?, rest),
        [number, ref rest @ ..] => run::demo(&find(number)?, rest),
    }
}

/// Whose answer to an exercise is checked or run.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Learner,
    Solution,
}

impl Whose {
    /// The name of the test target, and of the file without its `.rs`.
    fn target(self) -> &'static str {
        match self {
            Whose::Learner => "exercise",
            Whose::Solution => "solution",
        }
    }

    /// The file's path from the top of the checkout.
    fn file(self, lesson: &Lesson) -> String {
        format!("lessons/{:02}-{}/{}.rs", lesson.number, lesson.name, self.target())
    }
}

fn find(number: &str) -> io::Result<Lesson> {
    for lesson in lessons()? {
        if number.parse() == Ok(lesson.number) {
            return Ok(lesson);
        }
    }
    Err(io::Error::other(format!("there is no lesson {number:?}.\n\n{}", list()?)))
}

fn list() -> io::Result<String> {
    let mut text = String::new();
    for lesson in lessons()? {
        let minutes = lesson.minutes().unwrap_or(0);
        let title = lesson.title().unwrap_or_default();
        text += &format!("{:>2}  {:<14}{minutes:>3} min  {title}\n", lesson.number, lesson.name);
    }
    Ok(text + USAGE)
}

/// The last lesson has no exercise.rs to check or run.
fn exercise_is_a_project(lesson: &Lesson) -> io::Error {
    io::Error::other(format!(
        "the exercise of lesson {} is a project of your own. Start it with \
        `cargo lesson new DIR`, and use `cargo test` and `cargo run` in that folder",
        lesson.number
    ))
}
