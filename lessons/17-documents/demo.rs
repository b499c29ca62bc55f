use lesson_kit::{Lesson, Scripted, call, calls, heading, say, show_turn};
use miniagent::{Jail, Registry, Result, ToolCall, Value};
use miniagent::{console::harmless, console::show, executor::run_call, json};
use std::{fs, path::Path, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(17, "With it, the agent reads PDF, Word and Excel files.")
        .option("--read FILE", "with --live: print a workspace file's text, and ask no model")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let jail = lesson.config.jail()?;
    // The samples go only into the lesson's own scratch folder, never into one of yours.
    if jail.root.starts_with(lesson.folder.canonicalize()?) {
        copy_samples(&jail)?;
    }
    if let Some(name) = lesson.value("--read") {
        let text = lesson_documents::text_of(&jail.resolve(name)?);
        let text = text.map_err(|error| format!("{name}: {error}"))?;
        return Ok(miniagent::console::report(&miniagent::Outcome::Answered(text)));
    }
    let mut agent = lesson.agent(lesson.client()?)?;
    lesson_documents::add_tools(&mut agent.tools, &jail);
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let jail = lesson.config.jail()?;
    copy_samples(&jail)?;
    let prices = fs::read(jail.resolve("prices.pdf")?)?;
    fs::write(jail.resolve("half.pdf")?, &prices[..prices.len() / 2])?;

    let mut agent = lesson.agent(Scripted::new([
        calls([
            ("read_xlsx", json!({"path": "orders.xlsx", "range": "A3:E4"})),
            ("read_pdf", json!({"path": "receipt.pdf"})),
        ]),
        call("calculator", json!({"expression": "12.3 / 3"})),
        say("A box cost 4.10. The receipt is a scan, so I could not check it against that."),
    ]))?;
    lesson_documents::add_tools(&mut agent.tools, &jail);

    heading("As plain text");
    try_tool(&agent.tools, "file_io", json!({"action": "read", "filename": "orders.xlsx"}));

    heading("Three readers");
    try_tool(&agent.tools, "read_xlsx", json!({"path": "orders.xlsx"}));
    try_tool(&agent.tools, "read_docx", json!({"path": "terms.docx"}));
    try_tool(&agent.tools, "read_pdf", json!({"path": "prices.pdf"}));

    heading("Four bad files");
    for name in ["receipt.pdf", "locked.pdf", "half.pdf", "old-font.pdf"] {
        try_tool(&agent.tools, "read_pdf", json!({"path": name}));
    }

    heading("In the loop");
    show_turn(&mut agent, "What did a box cost on 2 March, and does the receipt agree?");
    Ok(())
}

/// Runs one call as the executor would, and prints all that the model would see.
fn try_tool(tools: &Registry, name: &str, arguments: Value) {
    let call = ToolCall::new(name, arguments);
    show("Act", &call.summary());
    eprintln!("{}", harmless(&run_call(tools, &call).text));
}

fn copy_samples(jail: &Jail) -> Result<()> {
    for sample in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"))? {
        let sample = sample?;
        let copy = jail.root.join(sample.file_name());
        if !copy.exists() {
            fs::copy(sample.path(), copy)?;
        }
    }
    Ok(())
}
