//! `cargo lesson 0`: the finished program at work.

use lesson_kit::{Lesson, heading};
use lesson_one_file::{program, trial};
use miniagent::Result;
use std::process::ExitCode;

/// After stage 5, the program is an agent.
const FINISHED: usize = 5;

fn main() -> ExitCode {
    // The demo runs only our own stages, so no learner's `main` is passed in.
    if let Some(status) = program::run_if_child(|| ()) {
        return status;
    }
    Lesson::new(0, "For a real model, use `cargo lesson run 0 --local`.").start(demo, live)
}

fn demo(_lesson: &Lesson) -> Result<()> {
    heading("The agent that you are about to write");
    for question in ["What does hours.txt say?", "Follow note.txt"] {
        println!("You> {question}");
        println!("{}", trial::run(FINISHED, &[question])?.output);
    }
    println!("Now write it yourself: open lessons/00-one-file/README.md");
    Ok(())
}

fn live(_lesson: &Lesson) -> Result<u8> {
    Err("use `cargo lesson run 0`, with --local or --live. Add --solution to run our program"
        .into())
}
