mod shop;

use lesson_kit::{Lesson, Scripted, call, calls, heading, say, show_turn};
use miniagent::{Registry, Result, ToolCall, Value};
use miniagent::{console::harmless, console::show, executor::run_call, json};
use std::{fs, io, path::Path, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(17, "With it, the agent reads PDF, Word and Excel files.")
        .command(
            "--read FILE",
            "print what the tool reads in a workspace file, and ask no model",
            read,
        )
        .start(demo, live)
}

fn read(lesson: &Lesson, name: &str) -> Result<String> {
    let mut tools = Registry::default();
    tools.output_cap = Some(1_000_000);
    lesson_documents::add_tools(&mut tools, &shop::workspace(lesson)?);
    tools.find("read_document")?.call(&json!({"path": name}))
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    lesson_documents::add_tools(&mut agent.tools, &shop::workspace(lesson)?);
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let jail = shop::workspace(lesson)?;
    let prices = fs::read(jail.resolve("prices.pdf")?)?;
    fs::write(jail.resolve("half.pdf")?, &prices[..prices.len() / 2])?;

    let mut agent = lesson.agent(Scripted::new([
        calls([
            ("read_document", json!({"path": "orders.xlsx", "range": "A3:E4"})),
            ("read_document", json!({"path": "receipt.pdf"})),
        ]),
        call("calculator", json!({"expression": "12.3 / 3"})),
        say("A box cost 4.10. The receipt is a scan, so I could not check it against that."),
    ]))?;
    lesson_documents::add_tools(&mut agent.tools, &jail);

    heading("Only the letters");
    eprintln!("{}", only_the_letters(&jail.resolve("offer.docx")?)?);

    heading("Three formats");
    try_tool(&agent.tools, "read_document", json!({"path": "orders.xlsx"}));
    try_tool(&agent.tools, "read_document", json!({"path": "offer.docx"}));
    try_tool(&agent.tools, "read_document", json!({"path": "statement.pdf"}));

    heading("Three bad files");
    for name in ["receipt.pdf", "locked.pdf", "half.pdf"] {
        try_tool(&agent.tools, "read_document", json!({"path": name}));
    }

    heading("In the loop");
    show_turn(&mut agent, "What did a box cost on 2 March, and does the receipt agree?");
    Ok(())
}

/// The obvious way to read a Word file, and the wrong one.
fn only_the_letters(path: &Path) -> Result<String> {
    let mut archive = zip::ZipArchive::new(fs::File::open(path)?)?;
    let xml = io::read_to_string(archive.by_name("word/document.xml")?)?;
    let mut lines = Vec::new();
    for paragraph in lesson_documents::xml::parse(&xml)?.find_all("p").iter().take(6) {
        let parts = paragraph.find_all("t");
        lines.push(parts.iter().map(|part| part.text.as_str()).collect::<String>());
    }
    Ok(lines.join("\n"))
}

/// Runs one call as the executor would, and prints all that the model would see.
fn try_tool(tools: &Registry, name: &str, arguments: Value) {
    let call = ToolCall::new(name, arguments);
    show("Act", &call.summary());
    eprintln!("{}", harmless(&run_call(tools, &call).text));
}
