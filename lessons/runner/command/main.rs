//! `cargo lesson`: lists the lessons, runs a demo, checks or runs an exercise, or starts a project.

mod check;
mod hints;
mod local;
mod new;
mod progress;
mod run;
mod watch;
mod whose;

use lesson_runner::{Lesson, lessons};
use std::io::{self, Write};
use std::process::ExitCode;
use whose::Whose;

const USAGE: &str = r#"
cargo lesson N                   run lesson N's demo, offline
cargo lesson N --local ["task"]  run the lesson on a small real model, with nothing to set up
cargo lesson N --live ["task"]   run the lesson on the model in .env (--help says more)
cargo lesson check N             check your exercise (--solution checks ours)
cargo lesson watch [N]           check it on each save, with hints
cargo lesson run N ["task"]      run your exercise in an agent (also --local, --live, --solution)
cargo lesson new DIR             start a project of your own (--full for lesson 23's agent)

The minutes are estimates."#;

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
        [] | ["--help" | "-h"] | ["check" | "run" | "new" | "watch", "--help" | "-h"] => {
            let _ = writeln!(io::stdout(), "{}", list()?); // the pipe may have closed
            Ok(ExitCode::SUCCESS)
        }
        ["local", ref rest @ ..] => local::local(rest),
        ["new", ref rest @ ..] => new::new(rest),
        ["check", number] => check::once(&find(number)?, Whose::Learner),
        ["check", number, "--solution"] => check::once(&find(number)?, Whose::Solution),
        ["check", ..] => Err(io::Error::other("write `cargo lesson check N [--solution]`")),
        ["watch"] => watch::watch(None).map(|()| ExitCode::SUCCESS),
        ["watch", number] => watch::watch(Some(find(number)?)).map(|()| ExitCode::SUCCESS),
        ["watch", ..] => Err(io::Error::other("write `cargo lesson watch [N]`")),
        ["run"] => Err(io::Error::other("say which lesson to run: `cargo lesson run N`")),
        ["run", number, ..] | [number, ..] if local::is_wanted(&words) && find(number).is_ok() => {
            local::lesson(&words)
        }
        ["run", number, ref rest @ ..] => run::exercise(&find(number)?, rest),
        [number, ref rest @ ..] => run::demo(&find(number)?, rest),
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
    let next = progress::next(None)?;
    let mut text = String::new();
    for lesson in progress::course()? {
        let mark = match &next {
            Some(next) if next.number == lesson.number => "next",
            _ if progress::is_done(&lesson) => "done",
            _ => "",
        };
        let (number, name, minutes) = (lesson.number, &lesson.name, lesson.minutes());
        let title = lesson.title().unwrap_or_default();
        text += &format!("{mark:<5}{number:>2}  {name:<16}{minutes:>3} min  {title}\n");
    }

    text += USAGE;
    if let Some(next) = next {
        text += &format!(" Your next page is {}", next.path_of("README.md"));
    }
    Ok(text)
}
