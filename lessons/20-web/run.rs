//! Puts your `fetch` in an agent, on a simulated web: `cargo lesson run 20`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use learner::pretend_web::Web;
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Agent, Model, Reply, Request, Result, Role, Tool, Value, json};
use miniagent::{console::show, tool::text_arg};
use std::{process::ExitCode, sync::Arc};

struct FetchPage(Arc<Web>);

impl Tool for FetchPage {
    fn spec(&self) -> Value {
        json!({"name": "fetch_page", "description": "Read the web page at a URL.",
            "parameters": {"type": "object", "required": ["url"], "properties": {
                "url": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        learner::fetch(&self.0, &text_arg(args, "url")?)
    }
}

fn main() -> ExitCode {
    Lesson::new(20, "The agent reads a simulated web with your fetch.").start_run(offline, live)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>, web: &Arc<Web>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    agent.tools.by_name.remove("web_search");
    agent.tools.add(FetchPage(web.clone()));
    show("Web", "The web here is simulated. It starts at http://tea.test/");
    Ok(agent)
}

fn show_requests(web: &Web) {
    show("Register", &format!("{} request(s) from the agent", web.requests_to_the_register()));
}

fn live(lesson: &Lesson) -> Result<u8> {
    let web = Arc::default();
    let status = lesson.chat(&mut agent(lesson, lesson.client()?, &web)?)?;
    show_requests(&web);
    Ok(status)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let web = Arc::default();
    let mut agent = agent(lesson, Scripted::from_fn(script), &web)?;
    show_turn(&mut agent, "Is there an offer at http://tea.test/?");
    show_requests(&web);
    Ok(())
}

/// Follows the link to the offer if it sees one, and reports what came back.
fn script(request: &Request) -> Result<Reply> {
    let results = request.messages.iter().filter(|message| message.role == Role::Tool);
    let results: Vec<&str> = results.map(|message| message.content.as_str()).collect();
    let fetch = |url| call("fetch_page", json!({"url": url}));

    Ok(match results.as_slice() {
        [] => fetch("http://tea.test/"),
        [page] if page.contains("/offer") => fetch("http://tea.test/offer"),
        [.., last] if last.starts_with("Error") => say("I could not read the offer."),
        [.., last] => say(&format!("The offer says: {last}")),
    })
}
