//! Runs the test in the crate `real-tool-evals`, with the arguments that this one was given.

use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    let mut cargo = lesson_runner::cargo();
    cargo.args(["test", "--package", "real-tool-evals", "--test", "real_tool_cases", "--"]);
    cargo.args(std::env::args_os().skip(1));

    let passed = cargo.status()?.success();
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
