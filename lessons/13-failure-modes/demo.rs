mod failures;
mod habits;

use failures::{FAILURES, Failure};
use lesson_failure_modes::Reflection;
use lesson_kit::{Lesson, heading, tempdir};
use lesson_tracing::{Entry, Recording, Trace};
use miniagent::console::{Console, report, show};
use miniagent::{Result, guards};
use std::{fs, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(13, "With --live, it adds the critic, and a trace.")
        .option("--revisions N", "with --live: the most times to send an answer back (2)")
        .option("--failure NAME", "with --live: give your model one of the demo's six tasks")
        .option("--fixed", "with --failure: also apply that failure's fix")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    if let Some(name) = lesson.value("--failure") {
        return reproduce(lesson, name);
    }
    let revisions = lesson.value("--revisions").unwrap_or("2").parse();
    let revisions = revisions.map_err(|_| "--revisions takes a whole number, such as 2")?;

    let mut agent = lesson.agent(lesson.client()?)?;
    let critic = guards::around(lesson.client()?, Box::new(show));
    let trace = start_trace(lesson)?;
    trace.attach(&mut agent, "function-calling");

    let mut reflection = Reflection::new(trace.model(critic, "critic"));
    reflection.max_revisions = revisions;
    lesson.chat_with(&mut agent, |agent, task| report(&reflection.run(agent, task)))
}

/// Works in a temporary folder whatever the settings say, since the task may delete files.
fn reproduce(lesson: &Lesson, name: &str) -> Result<u8> {
    let Some(failure) = FAILURES.iter().find(|failure| failure.name == name) else {
        let names = FAILURES.map(|failure| failure.name).join(", ");
        return Err(format!("--failure takes one of: {names}").into());
    };
    if lesson.task.is_some() {
        return Err("a failure has its own task. Leave out yours, or --failure".into());
    }

    let workspace = tempdir()?;
    let mut config = lesson.config.clone();
    config.set("FILE_BASE_DIR", &workspace.path().to_string_lossy());
    config.set("MEMORY_PATH", "");

    let fixed = lesson.has("--fixed");
    let mut agent = failure.agent(fixed, &config)?;
    agent.hooks.push(Box::new(Console));
    let critic = guards::around(lesson.client()?, Box::new(show));
    Ok(report(&failure.run(fixed, &mut agent, &start_trace(lesson)?, critic)))
}

fn start_trace(lesson: &Lesson) -> Result<Trace> {
    let trace = Trace::create_in(&lesson.folder, &lesson.config)?;
    show("Trace", &format!("cargo lesson 10 --view {}", trace.path().display()));
    Ok(trace)
}

fn demo(lesson: &Lesson) -> Result<()> {
    if lesson.has("--failure") {
        return Err("--failure needs --live".into());
    }

    let recorded = lesson_kit::root().join("lessons/13-failure-modes/recorded");
    for failure in &FAILURES {
        let name = failure.name;
        let path = recorded.join(format!("{name}.jsonl"));
        if path.exists() {
            let recording = Recording::open(&path)?;
            heading(&format!("{name}: recorded from {}", model_in(&recording)));
            show_trace(lesson, &format!("{name}-recorded"), &recording)?;
        }

        let guards = if failure.has_guards(false) { "" } else { ", without the guards" };
        heading(&format!("{name}: scripted{guards}"));
        show_trace(lesson, name, &play(lesson, failure, false)?)?;

        heading(&format!("{name}: scripted, with the fix"));
        show_trace(lesson, &format!("{name}-fixed"), &play(lesson, failure, true)?)?;
    }
    show("Trace", &format!("each of these has a page in {}", lesson.kept_folder()?.display()));
    Ok(())
}

fn play(lesson: &Lesson, failure: &Failure, fixed: bool) -> Result<Recording> {
    let folder = lesson.folder.join(format!("{}-{fixed}", failure.name));
    let path = folder.join("trace.jsonl");
    failure.run_scripted(fixed, &folder.join("workspace"), &path)?;
    Recording::open(&path)
}

fn show_trace(lesson: &Lesson, name: &str, recording: &Recording) -> Result<()> {
    println!("{}", recording.outline());
    Ok(fs::write(lesson.kept_folder()?.join(format!("{name}.html")), recording.html())?)
}

/// The published name of the model that a recording's first line names.
fn model_in(recording: &Recording) -> &str {
    let Some(Entry::Start { model: Some(model), .. }) = recording.records.first().map(|r| &r.entry)
    else {
        return "a real model";
    };
    match model.as_str() {
        "granite" => "granite-4.0-350m",
        "tiny-tools" => "SmolLM2-135M, tuned to call tools",
        other => other,
    }
}
