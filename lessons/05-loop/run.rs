//! `cargo lesson run 5`: your loop, with the standard tools.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted};
use miniagent::console::{report, show};
use miniagent::model::demo::DemoModel;
use miniagent::{Agent, Model, OnText, Outcome, Reply, Request, Result, Role, Stop};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const TASK: &str = "Compute 12*4 and write it to total.txt";

fn main() -> ExitCode {
    Lesson::new(5, "Your loop takes the place of the core's.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        show("Demo", "The script can only do sums. For any other task, add --live.");
    }
    // `Scripted` refuses a bad history, as a strict server does.
    let model = Scripted::from_fn(|request| DemoModel.chat(request, &mut |_| Ok(())));
    let task = lesson.task.as_deref().unwrap_or(TASK);

    eprintln!("You> {task}");
    turn(&mut lesson.agent(model)?, task);
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat_with(&mut lesson.agent(lesson.client()?)?, turn)
}

/// It borrows the agent's model, tools and limit. The agent's own loop never runs.
fn turn(agent: &mut Agent, task: &str) -> u8 {
    let model =
        Shown { model: agent.model.clone(), steps: AtomicUsize::new(0), limit: agent.max_steps };
    let result = learner::run(&model, &agent.tools, task, agent.max_steps);

    if model.steps.into_inner() == 0 {
        eprintln!("Your loop never asked the model.");
        return 1;
    }
    report(&result.unwrap_or_else(Outcome::from_error))
}

/// Your loop has no hooks, so this wrapper prints the steps from what passes through it.
struct Shown {
    model: Arc<dyn Model>,
    steps: AtomicUsize,
    limit: usize,
}

impl Model for Shown {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let step = self.steps.fetch_add(1, Ordering::Relaxed) + 1;
        // One more than the limit leaves room for the page's stretch task.
        if step > self.limit + 1 {
            return Err(Stop("your loop went on past max_steps".into()).into());
        }

        let last_other = request.messages.iter().rposition(|message| message.role != Role::Tool);
        for result in &request.messages[last_other.map_or(0, |index| index + 1)..] {
            show("Observe", &result.content);
        }
        show(&format!("Step {step}"), "");

        let mut reply = self.model.chat(request, on_text)?;
        for (index, call) in reply.message.tool_calls.iter_mut().enumerate() {
            // The core's loop does this too, because some models give their calls no id.
            if call.id.is_empty() {
                call.id = format!("call_{step}_{index}");
            }
            show("Act", &call.summary());
        }
        Ok(reply)
    }
}
