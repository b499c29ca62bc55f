//! What `cargo lesson 12 --real-tools` starts. It is a crate of its own, so that lesson 12 does not
//! have to compile the seven lessons whose tools it scores.

mod agents;
#[path = "../12-evals/options.rs"]
mod options;
#[path = "../12-evals/scripts.rs"]
mod scripts;

use lesson_kit::Lesson;
use miniagent::Result;
use options::Suite;
use std::process::ExitCode;

fn main() -> ExitCode {
    agents::serve_if_asked();
    options::lesson().start(scripted, live)
}

fn scripted(lesson: &Lesson) -> Result<()> {
    options::scripted(lesson, suite(lesson))
}

fn live(lesson: &Lesson) -> Result<u8> {
    if !lesson.has("--yes") {
        return Err("these cases let the model run commands unasked. Add --yes to allow it".into());
    }
    options::live(lesson, suite(lesson))
}

fn suite(lesson: &Lesson) -> Suite {
    let build = match lesson.value("--dataset") {
        Some(_) => agents::agent,
        None => agents::agent_in_a_fixed_world,
    };
    Suite { name: "real-tools", build }
}
