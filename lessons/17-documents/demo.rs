use lesson_kit::{Lesson, Scripted, call, calls, heading, say, show_turn};
use miniagent::{Jail, Registry, Result, ToolCall, Value};
use miniagent::{console::harmless, console::show, executor::run_call, json};
use std::{fs, path::Path, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(17, "With it, the agent reads PDF, Word and Excel files.")
        .command("--read FILE", "print a workspace file's text, and ask no model", read)
        .start(demo, live)
}

fn workspace(lesson: &Lesson) -> Result<Jail> {
    let jail = lesson.config.jail()?;
    // The samples go only into the lesson's own scratch folder, never into one of yours.
    if jail.root.starts_with(lesson.folder.canonicalize()?) {
        copy_samples(&jail)?;
    }
    Ok(jail)
}

fn read(lesson: &Lesson, name: &str) -> Result<String> {
    let path = workspace(lesson)?.resolve(name)?;
    Ok(lesson_documents::text_of(&path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    lesson_documents::add_tools(&mut agent.tools, &workspace(lesson)?);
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
