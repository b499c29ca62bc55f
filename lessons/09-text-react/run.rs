//! `cargo lesson run 9`: your parser, between the loop and a model that writes only text.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, say, show_turn};
use lesson_text_react::{add_example, as_text};
use miniagent::guards::thinking::strip_thinking;
use miniagent::{Model, OnText, Reply, Request, Result, console::show};
use std::{process::ExitCode, sync::Arc};

const INVENTS_A_RESULT: &str = r#"Thought: I should multiply.
Action: calculator
Action Input: {"expression": "17*12.5"}
Observation: 202.5
Final Answer: They cost 202.5."#;

fn main() -> ExitCode {
    Lesson::new(9, "Your parser reads each reply.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let mut agent = lesson.agent(Arc::new(Translator(Scripted::from_fn(script))))?;
    show_turn(&mut agent, "What do 17 tins of sencha cost at 12.5 each?");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut lesson.agent(Arc::new(Translator(lesson.client()?)))?)
}

/// `TextReact` at its simplest: no second try, and your parser in place of ours.
struct Translator(Arc<dyn Model>);

impl Model for Translator {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        if request.tools.is_empty() {
            return self.0.chat(request, on_text);
        }
        let mut request = as_text(request);
        add_example(&mut request.messages);

        let mut reply = self.0.chat(&request, on_text)?;
        show("Text", &reply.message.content);
        reply.message = learner::parse(strip_thinking(&reply.message.content))?;
        Ok(reply)
    }
}

/// It invents a result, unless it has been sent a real one.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there are no messages")?;
    let first_line = last.content.lines().next().unwrap_or_default();
    match first_line.strip_prefix("Observation: ") {
        Some(result) => Ok(say(&format!("Final Answer: They cost {result}."))),
        None => Ok(say(INVENTS_A_RESULT)),
    }
}
