//! `cargo lesson run 24`: your `run` inside a small server that has one async thread. While the
//! model thinks, a second request asks whether the server is alive.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use axum::{Router, extract::State, routing::get, routing::post};
use lesson_kit::{Lesson, Scripted, call, say};
use miniagent::console::{report, show};
use miniagent::{Agent, Event, Hook, Model, Outcome, Result, Role, json};
use std::net::TcpListener;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::Duration;
use tokio::sync::Mutex;

const TASK: &str = "What do 18 tins at 12 each cost?";
const PATIENCE: Duration = Duration::from_secs(3);

/// The agent between runs.
type Slot = Arc<Mutex<Option<Agent>>>;

fn main() -> ExitCode {
    Lesson::new(24, "It sends the task to a server that calls your `run`.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the scripted model knows only one task. Add --live to give your own".into());
    }
    let model = Scripted::from_fn(|request| match request.messages.last() {
        Some(last) if last.role == Role::Tool => Ok(say(&format!("They cost {}.", last.content))),
        _ => Ok(call("calculator", json!({"expression": "18*12"}))),
    });
    serve_one_task(lesson, model, TASK)?;
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    serve_one_task(lesson, lesson.client()?, lesson.task.as_deref().unwrap_or(TASK))
}

fn serve_one_task(lesson: &Lesson, model: Arc<dyn Model>, task: &str) -> Result<u8> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    let mut agent = lesson.agent(model)?;
    agent.hooks.push(Box::new(HealthCheck { url: url.clone() }));
    thread::spawn(move || serve(listener, agent));

    show("POST /chat", task);
    let mut response = client(None).post(format!("{url}/chat")).send(task)?;
    Ok(response.body_mut().read_to_string()?.parse()?)
}

#[tokio::main(flavor = "current_thread")]
async fn serve(listener: TcpListener, agent: Agent) -> Result<()> {
    let router = Router::new()
        .route("/chat", post(chat))
        .route("/health", get(async || "ok"))
        .with_state(Arc::new(Mutex::new(Some(agent))));
    listener.set_nonblocking(true)?;
    Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?)
}

/// Prints the answer, and replies with the exit status.
async fn chat(State(slot): State<Slot>, task: String) -> String {
    let Some(agent) = slot.lock().await.take() else { return "1".to_string() };
    let outcome = match learner::run(agent, task).await {
        Ok((agent, outcome)) => {
            *slot.lock().await = Some(agent);
            outcome
        }
        Err(error) => Outcome::from_error(error),
    };
    report(&outcome).to_string()
}

/// Sends the second request at the start of the run, and waits for its answer.
struct HealthCheck {
    url: String,
}

impl Hook for HealthCheck {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Step(1) = event {
            match client(Some(PATIENCE)).get(format!("{}/health", self.url)).call() {
                Ok(_) => show("GET /health", "answered during the run"),
                Err(_) => show("GET /health", "no answer: the run has the server's only thread"),
            }
        }
        Ok(())
    }
}

fn client(limit: Option<Duration>) -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).timeout_global(limit).build().into()
}
