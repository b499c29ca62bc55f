use lesson_http_api::{FLAGS, ModelSource, Options, Server, with_user_settings};
use lesson_kit::Lesson;
use miniagent::{Result, console::show};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut lesson = Lesson::new(24, "Either way, it serves the API until you press Ctrl-C.");
    for (usage, help) in FLAGS {
        lesson = lesson.option(usage, help);
    }
    lesson.start(demo, live)
}

fn demo(lesson: &Lesson) -> Result<()> {
    show("Model", "a rule-based stand-in. Send it \"help\" to learn what it can do");
    serve(lesson, ModelSource::StandIn)
}

fn live(lesson: &Lesson) -> Result<u8> {
    if lesson.task.is_some() {
        return Err("a server takes no task. Start it, and send the task to /chat".into());
    }
    serve(lesson, ModelSource::Live).map(|()| 0)
}

fn serve(lesson: &Lesson, model: ModelSource) -> Result<()> {
    let mut options = Options::from_flags(|flag| lesson.value(flag), &lesson.folder)?;
    options.temporary = !lesson.has("--live") && !lesson.has("--data");
    options.program = Some("cargo lesson 24".to_string());
    let config = with_user_settings(&lesson.config, &options)?;

    let server = Server::bind(&config, model, &options)?;
    show("Data", &options.data.display().to_string());
    show("Serving", &server.link());
    server.serve(axum::Router::new())
}
