mod prices;

use lesson_kit::{Lesson, Scripted, heading, show_turn};
use lesson_text_react::TextReact;
use lesson_tracing::{Entry, Recording, Trace};
use miniagent::console::{report, show};
use miniagent::{Result, config::standard_agent};
use std::{fs, path::Path, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(10, "With --live, it records a trace and exports it after each task.")
        .option("--react", "with --live: trace lesson 9's text ReAct")
        .command("--view FILE", "outline and export a trace that you already have", view)
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let trace = Trace::create_in(&lesson.folder, &lesson.config)?;
    // The trace goes next to the client, so it sees each request that the server sees.
    let model = if lesson.has("--react") {
        Arc::new(TextReact::new(trace.model(lesson.client()?, "text-react")))
    } else {
        trace.model(lesson.client()?, "function-calling")
    };
    let mut agent = lesson.agent(model)?;
    agent.hooks.push(Box::new(trace.clone()));
    show("Trace", &trace.path().to_string_lossy());
    lesson.chat_with(&mut agent, |agent, task| {
        let status = report(&agent.run(task));
        if let Err(error) = export(trace.path()) {
            show("Warning", &error.to_string());
        }
        status
    })
}

fn demo(lesson: &Lesson) -> Result<()> {
    if lesson.has("--react") {
        return Err("--react needs --live".into());
    }
    prices::write(&lesson.config.jail()?)?;

    heading("A run that nobody watched");
    let mut agent = standard_agent(&lesson.config, Scripted::from_fn(prices::script))?;
    let trace = Trace::create_in(&lesson.kept_folder()?, &lesson.config)?;
    trace.attach(&mut agent, "function-calling");
    show_turn(&mut agent, prices::TASK);

    heading("Its trace");
    let recording = Recording::open(trace.path())?;
    println!("{}", recording.outline());
    for record in &recording.records {
        if let Entry::Result { name, text, .. } = &record.entry {
            println!("The {name} result ends: {}", text.lines().last().unwrap_or_default());
        }
    }
    export(trace.path())?;

    heading("The same file, cut by a crash during the third reply");
    let whole = fs::read_to_string(trace.path())?;
    let cut = whole.rfind(r#""type":"reply""#).ok_or("the trace has no reply")?;
    println!("{}", Recording::parse(&whole.as_bytes()[..cut])?.outline());
    Ok(())
}

fn view(_lesson: &Lesson, path: &str) -> Result<String> {
    export(Path::new(path))?;
    Ok(Recording::open(Path::new(path))?.outline())
}

fn export(path: &Path) -> Result<()> {
    let recording = Recording::open(path)?;
    show("Trace", &recording.totals().to_string());
    show("Trace", &format!("open {}", recording.export(path)?.display()));
    Ok(())
}
