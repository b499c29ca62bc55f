//! Gives the demo and run.rs their model: a recording, or with --local the real one.

use lesson_kit::Lesson;
use lesson_what_the_model_sees::{LocalServer, Recorder, Recording, TokenModel};
use miniagent::{Result, console::show};

type Program = fn(&Lesson, &TokenModel) -> Result<()>;

pub fn recorded(lesson: &Lesson, file: &str, program: Program) -> Result<()> {
    if lesson.task.is_some() || lesson.has("--temperature") || lesson.has("--record") {
        return Err("the recording has only one question, at temperature 0. Add --local".into());
    }
    let recording = Recording::read(file)?;
    show("Recording", &recording.about);
    program(lesson, &TokenModel(&recording))
}

pub fn real(lesson: &Lesson, program: Program) -> Result<u8> {
    let client = lesson.client()?;
    let server = LocalServer::new(&client)?;
    let about = format!("These scores were recorded from {}, at 8 bits.", client.model);
    let recorder = Recorder::new(&server, &about);
    program(lesson, &TokenModel(&recorder))?;

    if let Some(path) = lesson.value("--record") {
        std::fs::write(path, recorder.file()).map_err(|error| format!("{path}: {error}"))?;
    }
    Ok(0)
}
