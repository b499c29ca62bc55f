//! Puts your reader inside an agent, as the tool `read_word`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod shop;

use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Jail, Reply, Request, Result, Role, Tool, Value, json, tool::text_arg};
use std::{fs::File, io, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(17, "With it, the agent reads Word files with your reader.")
        .start_run(offline, live)
}

struct ReadWord(Jail);

impl Tool for ReadWord {
    fn spec(&self) -> Value {
        json!({"name": "read_word", "description": "Read a Word (.docx) file.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let file = File::open(self.0.resolve(&text_arg(args, "path")?)?)?;
        let mut archive = zip::ZipArchive::new(file)?;
        let xml = io::read_to_string(archive.by_name("word/document.xml")?)?;
        learner::read(&lesson_documents::xml::parse(&xml)?)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.tools.add(ReadWord(shop::workspace(lesson)?));
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the scripted model knows only its own two questions. Add --live".into());
    }
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    agent.tools.add(ReadWord(shop::workspace(lesson)?));
    show_turn(&mut agent, "What is the price in offer.docx?");
    show_turn(&mut agent, "What is the price in scan.docx?");
    Ok(())
}

/// Reads the file that the question ends with, and believes whatever your reader returns.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("the request is empty")?;
    if last.role == Role::User {
        let name = last.content.trim_end_matches('?').split(' ').next_back();
        return Ok(call("read_word", json!({"path": name})));
    }
    if last.content.starts_with("Error:") {
        return Ok(say("I could not read that file, so I do not know."));
    }

    // Every second part between the `~~` marks is struck out.
    let standing: String = last.content.split("~~").step_by(2).collect();
    let Some((_, rest)) = standing.split_once("Price: $") else {
        return Ok(say("The file gives no price."));
    };
    let amount: String = rest.chars().take_while(char::is_ascii_digit).collect();
    Ok(say(&format!("The price is ${amount}.")))
}
