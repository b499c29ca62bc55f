//! `cargo lesson run 1`: an agent on your `Fallback`, whose first model breaks down mid-task.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::Fallback;
use lesson_kit::{Lesson, show_turn};
use miniagent::console::show;
use miniagent::model::demo::DemoModel;
use miniagent::{Model, OnText, Reply, Request, Result, Role};
use std::{process::ExitCode, sync::Arc};

const TASK: &str = "Compute 12*4 and write it to total.txt";

fn main() -> ExitCode {
    Lesson::new(1, "Its first model fails after one step, on purpose.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        show("Demo", "The script can only do sums. For any other task, add --live.");
    }
    let mut agent = lesson.agent(fallback(Arc::new(DemoModel)))?;
    show_turn(&mut agent, lesson.task.as_deref().unwrap_or(TASK));
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut lesson.agent(fallback(lesson.client()?))?)
}

/// The same model is behind both servers.
fn fallback(model: Arc<dyn Model>) -> Arc<Fallback> {
    let first = Arc::new(Server { name: "First", breaks_down: true, model: model.clone() });
    let second = Arc::new(Server { name: "Second", breaks_down: false, model });
    Arc::new(Fallback { first, second })
}

/// Another wrapper. It says when it is asked, and it can pretend to be down.
struct Server {
    name: &'static str,
    breaks_down: bool,
    model: Arc<dyn Model>,
}

impl Model for Server {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mid_task = request.messages.last().is_some_and(|last| last.role == Role::Tool);
        if self.breaks_down && mid_task {
            show(self.name, "is down");
            return Err("the first server is down".into());
        }
        show(self.name, &format!("reads {} messages", request.messages.len()));
        self.model.chat(request, on_text)
    }
}
