//! `cargo lesson run 0`: starts your program, and gives it a server and the shop's folder.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, tempdir};
use lesson_one_file::program::{self, LEARNER, Settings};
use lesson_one_file::stand_in::{Detail, StandIn};
use lesson_one_file::{project, shop};
use miniagent::model::http::without_secrets;
use miniagent::{Result, console::show, json};
use std::io::{IsTerminal, stderr, stdin};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(status) = program::run_if_child(learner::main) {
        return status;
    }
    Lesson::new(0, "With no task, you type the questions.")
        .option("--wire", "offline: print each whole request and reply")
        .option("--stage N", "run our program as it is after stage N, in place of yours")
        .option("--finale", "work in a small project whose test fails, in place of the shop")
        .start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    let detail = if lesson.has("--wire") { Detail::WholeJson } else { Detail::Roles };
    let server = StandIn::start(stderr(), detail);
    if !run(lesson, &server.settings)? {
        return Err("the program ended with the error above".into());
    }
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let client = lesson.client()?;
    let key = lesson.config.get("LLM_API_KEY").unwrap_or("ollama").to_string();
    // The learner's program speaks the usual API, which Ollama offers beside its own.
    let url = client.url.replace("/api/chat", "/v1/chat/completions");
    let mut extra = client.extra.clone();
    extra.retain(|_, value| !value.is_null());
    let (model, extra_body) = (client.model.clone(), json!(extra).to_string());
    let settings = Settings { url, model, key, extra_body };
    show("Model", &format!("{} at {}", settings.model, without_secrets(&settings.url)));
    if !lesson.has("--finale") {
        show("Folder", &lesson.folder.join("shop").to_string_lossy());
    }

    let succeeded = run(lesson, &settings)?;
    Ok(if succeeded { 0 } else { 1 })
}

/// Returns whether the program ended well.
fn run(lesson: &Lesson, settings: &Settings) -> Result<bool> {
    if !lesson.has("--finale") {
        return run_in(&shop::create(&lesson.folder)?, lesson, settings);
    }

    // Each finale starts with the bug in place.
    let parent = tempdir()?;
    let folder = project::create(parent.path())?;
    let succeeded = run_in(&folder, lesson, settings)?;
    eprintln!("[Finale] {}", project::changes(&folder)?);
    Ok(succeeded)
}

fn run_in(folder: &Path, lesson: &Lesson, settings: &Settings) -> Result<bool> {
    let which = match lesson.value("--stage") {
        None => LEARNER,
        Some(stage) if (1..=10).any(|number| number.to_string() == stage) => stage,
        Some(other) => return Err(format!("there is no stage {other:?}. Choose 1 to 10").into()),
    };
    let mut command = program::command(which, settings, folder)?;

    if let Some(task) = &lesson.task {
        // The program reads one question from each line.
        let question = task.replace(['\r', '\n'], " ");
        let succeeded = program::start_with(&mut command, &[&question])?.wait()?.success();
        return Ok(succeeded);
    }
    if stdin().is_terminal() {
        show("Chat", "Type a question and press Enter. Type exit to end the chat.");
    }
    Ok(program::start_chat(&mut command)?.wait()?.success())
}
