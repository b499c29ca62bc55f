//! Puts your search inside an agent, as the tool `search_notes`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Reply, Request, Result, Role, Tool, Value, json, tool::text_arg};
use std::process::ExitCode;

const NOTES: [&str; 8] = [
    "The tea, the pot, the cup and the tray go on the shelf by the door.",
    "The shop opens at nine and closes at five.",
    "The van brings the milk on the first day of the week.",
    "Refunds take one week, and need a receipt.",
    "Steep sencha for one minute at 70 degrees.",
    "The key to the cash register is in the office.",
    "Dogs are welcome in the garden.",
    "Postage is free for orders above 40 euros.",
];
/// How many notes the model is sent.
const LIMIT: usize = 2;

fn main() -> ExitCode {
    Lesson::new(18, "With it, the agent searches the shop's notes with your function.")
        .start_run(offline, live)
}

struct SearchNotes;

impl Tool for SearchNotes {
    fn spec(&self) -> Value {
        json!({"name": "search_notes",
            "description": "Search the shop's notes to answer a question about the shop.",
            "parameters": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "description": "What to look for"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let mut lines = Vec::new();
        for position in learner::search(&text_arg(args, "query")?, &NOTES).into_iter().take(LIMIT) {
            let note = NOTES.get(position).ok_or(format!("there is no note {position}"))?;
            lines.push(format!("{note} (note {position})"));
        }
        if lines.is_empty() {
            return Ok("No note has any of those words.".to_string());
        }
        Ok(lines.join("\n"))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.tools.add(SearchNotes);
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    agent.tools.add(SearchNotes);
    show_turn(&mut agent, lesson.task.as_deref().unwrap_or("How long does the refund take?"));
    Ok(())
}

/// Searches for the question as it was typed, and answers with the note that you put first.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("the request is empty")?;
    if last.role == Role::User {
        return Ok(call("search_notes", json!({"query": last.content})));
    }
    Ok(say(last.content.lines().next().unwrap_or_default()))
}
