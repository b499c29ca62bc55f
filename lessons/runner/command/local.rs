//! `cargo local` and `--local`. Both start the program in lessons/local, which runs the model.

use crate::run::hand_over;
use lesson_runner::cargo;
use std::io;
use std::process::ExitCode;

/// That program has a workspace of its own. It is always optimised, or the model would crawl.
const RUN: &str =
    "run --release --manifest-path lessons/local/Cargo.toml --target-dir target/local";

pub fn local(arguments: &[&str]) -> io::Result<ExitCode> {
    hand_over(cargo().args(RUN.split(' ')).arg("--").args(arguments))
}

/// Whether these words ask for a lesson to run on the local model.
pub fn is_wanted(words: &[&str]) -> bool {
    words.contains(&"--local") && !words.contains(&"--help") && !words.contains(&"-h")
}

/// Once the model is up, the program runs this same command with `--live` in place of `--local`.
pub fn lesson(words: &[&str]) -> io::Result<ExitCode> {
    if words.contains(&"--live") {
        return Err(io::Error::other("give --local or --live, but not both"));
    }
    let mut arguments = vec!["--lesson"];
    arguments.extend(words.iter().map(|word| if *word == "--local" { "--live" } else { word }));
    local(&arguments)
}
