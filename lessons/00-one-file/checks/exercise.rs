//! Checks exercise.rs, stage by stage. The checks themselves are in src/checks.

#[path = "../exercise.rs"]
mod learner;

use lesson_one_file::{checks, program};
use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(status) = program::run_if_child(learner::main) {
        return status;
    }
    checks::report()
}
