mod options;
mod scripts;

use lesson_evals::{Contender, Dataset, Eval};
use lesson_kit::{Lesson, heading};
use miniagent::{Outcome, Result};
use miniagent::{config::standard_agent, console::report};
use options::{Suite, contenders, run_scripted};
use scripts::{data, player};
use std::{env, fs, process::ExitCode};

const CORE: Suite = Suite { name: "cases", build: standard_agent };

const BAD_CASES: &str = r#"{"id": "mine", "prompt": "Tidy the stock list"}
{"id": "mine", "prompt": "Save it", "expected_files": [{"path": "../a.txt"}]}
"#;

fn main() -> ExitCode {
    if env::args_os().any(|argument| argument == "--real-tools") {
        let failed = |error: miniagent::Error| report(&Outcome::Failed(error.to_string()));
        return ExitCode::from(start_real_tools().unwrap_or_else(failed));
    }
    options::lesson().start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    options::live(lesson, CORE)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let choices = ["--dataset", "--only", "--repeats", "--compare", "--judge"];
    if choices.iter().any(|option| lesson.has(option)) {
        return options::scripted(lesson, CORE);
    }

    heading("A careless agent");
    let dataset = Dataset::open(&data("cases.jsonl"))?.only("save-sum,append,unpaid")?;
    let careless = Contender::new("careless", player("cases", true)?, standard_agent);
    run_scripted(lesson, Eval::new(dataset, &lesson.config, vec![careless]))?;

    heading("A dataset with mistakes in it");
    let path = lesson.folder.join("mine.jsonl");
    fs::write(&path, BAD_CASES)?;
    println!("{}", Dataset::open(&path).err().ok_or("it should have been refused")?);

    heading("Two strategies, twice each");
    let dataset = Dataset::open(&data("cases.jsonl"))?.only("march,zh-sum")?;
    let both = contenders(player("cases", false)?, standard_agent, true);
    let mut eval = Eval::new(dataset, &lesson.config, both);
    eval.repeats = 2;
    run_scripted(lesson, eval)
}

/// Those tools take minutes to compile, so they are in another program, which gets our arguments.
fn start_real_tools() -> Result<u8> {
    let manifest = lesson_runner::root().join("lessons/real-tool-evals/Cargo.toml");
    let mut cargo = lesson_runner::cargo();
    cargo.current_dir(env::current_dir()?);
    cargo.args(["run", "--example", "real-tools", "--manifest-path"]).arg(manifest);
    cargo.arg("--").args(env::args_os().skip(1));

    let status = cargo.status()?;
    Ok(status.code().unwrap_or(1) as u8)
}
