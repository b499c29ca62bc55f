mod failures;

use failures::FAILURES;
use lesson_failure_modes::Reflection;
use lesson_kit::{Lesson, heading};
use lesson_loop::RepeatGuard;
use lesson_tracing::{Recording, Trace};
use miniagent::{Result, console::report, console::show};
use std::{fs, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(13, "With it, adds the critic, the guard against repeats, and a trace.")
        .option("--revisions N", "with --live: the most times to send an answer back (2)")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let revisions = lesson.value("--revisions").map(str::parse).transpose();
    let revisions = revisions.map_err(|_| "--revisions takes a whole number, such as 2")?;
    let client = lesson.client()?;
    let mut agent = lesson.agent(client.clone())?;
    agent.hooks.push(Box::new(RepeatGuard::default()));
    let trace = Trace::create_in(&lesson.folder, &lesson.config)?;
    trace.attach(&mut agent, "function-calling");
    show("Trace", &format!("cargo lesson 10 --view {}", trace.path().display()));

    let mut reflection = Reflection::new(trace.model(client, "critic"));
    reflection.max_revisions = revisions.unwrap_or(reflection.max_revisions);
    lesson.chat_with(&mut agent, |agent, task| report(&reflection.run(agent, task)))
}

fn demo(lesson: &Lesson) -> Result<()> {
    let kept = lesson.kept_folder()?;
    for failure in &FAILURES {
        for (mended, ending) in [(false, ""), (true, "-mended")] {
            let name = format!("{}{ending}", failure.name);
            heading(&name);
            let path = lesson.folder.join(format!("{name}.jsonl"));
            failure.run(mended, &lesson.folder.join(&name), &path)?;
            let recording = Recording::open(&path)?;
            println!("{}", recording.outline());
            fs::write(kept.join(format!("{name}.html")), recording.html())?;
        }
    }
    show("Trace", &format!("each of these has a page in {}", kept.display()));
    Ok(())
}
