use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn, with_usage};
use lesson_text_react::TextReact;
use lesson_tracing::{Entry, Recording, Trace};
use miniagent::console::{report, show};
use miniagent::{Reply, Request, Result, Role, config::standard_agent, json};
use std::{fs, path::Path, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(10, "With it, records a trace and exports it after each task.")
        .option("--react", "with --live: trace lesson 9's text ReAct")
        .command("--view FILE", "outline and export a trace that you already have", view)
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    let trace = Trace::create_in(&lesson.folder, &lesson.config)?;
    if lesson.has("--react") {
        // The trace goes on first, so it sees the text that the server sees.
        trace.attach(&mut agent, "text-react");
        agent.model = Arc::new(TextReact::new(agent.model.clone()));
    } else {
        trace.attach(&mut agent, "function-calling");
    }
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
    let others = "green tea sampler, paper bag: 3\n".repeat(260);
    let prices = format!("sencha: 8\n{others}From March, sencha: 9\n");
    fs::write(lesson.config.jail()?.resolve("prices.txt")?, prices)?;

    heading("A run that nobody watched");
    let mut agent = standard_agent(&lesson.config, Scripted::from_fn(script))?;
    let trace = Trace::create_in(&lesson.kept_folder()?, &lesson.config)?;
    trace.attach(&mut agent, "function-calling");
    show_turn(&mut agent, "What do 12 tins of sencha cost today? See prices.txt.");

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

/// Uses the latest price that it was shown. Its token counts are made up: four bytes to a token.
fn script(request: &Request) -> Result<Reply> {
    let results: Vec<_> = request.messages.iter().filter(|said| said.role == Role::Tool).collect();
    let reply = match results[..] {
        [] => call("file_io", json!({"action": "read", "filename": "prices.txt"})),
        [prices] => {
            let latest = prices.content.lines().rev().find_map(|line| line.split_once("sencha: "));
            let (_, price) = latest.ok_or("no price was found")?;
            call("calculator", json!({"expression": format!("12*{price}")}))
        }
        [.., total] => say(&format!("They cost {}.", total.content)),
    };
    let sent = json!([request.messages, request.tools]).to_string().len() / 4;
    let written = json!(reply.message).to_string().len() / 4;
    Ok(with_usage(reply, sent as u64, written as u64))
}
