//! The command line. What is not one of our options belongs to the agent or the lesson.

use lexopt::{Arg::Long, Parser, ValueExt};
use miniagent_local::Result;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub const USAGE: &str = r#"Runs a small real model on this computer. The first run downloads it (712 MB).

cargo local "task"            run miniagent on the model; with no task, chat
cargo local --serve           keep the model up, as an OpenAI-style server
cargo local --save DIR        copy the model to a folder, to share it
cargo lesson N --local        run a lesson on the model

  --port N          with --serve: listen on this port (8027)
  --model NAME      another Granite 4.0 model from Hugging Face
  --model-dir DIR   use the model in this folder, and download nothing

Any other argument goes to miniagent: see `cargo run -- --help`."#;

const DEFAULT_PORT: u16 = 8027;

pub struct Arguments {
    pub job: Job,
    pub model: Option<String>,
    pub model_dir: Option<PathBuf>,
}

pub enum Job {
    Help,
    Save(PathBuf),
    Serve(u16),
    /// Run cargo with these arguments, while the model is up.
    Cargo(Vec<OsString>),
}

impl Arguments {
    pub fn read() -> Result<Arguments> {
        let mut parser = Parser::from_env();

        // `cargo lesson … --local` starts us with this word. A lesson has a --port of its own.
        let for_lesson = parser.raw_args()?.next_if(|word| word == "--lesson").is_some();
        let ours: &[&str] = match for_lesson {
            true => &["--model", "--model-dir"],
            false => &["--model", "--model-dir", "--serve", "--port", "--save", "--help", "-h"],
        };

        let (mut model, mut model_dir, mut port, mut save) = (None, None, None, None);
        let (mut serve, mut others) = (false, Vec::new());
        loop {
            let mut raw = parser.raw_args()?;
            while let Some(word) = raw.next_if(|word| !ours.contains(&option_name(word))) {
                let ends_options = word == "--";
                others.push(word);
                if ends_options {
                    others.extend(&mut raw);
                }
            }
            match parser.next()? {
                Some(Long("model")) => model = Some(parser.value()?.string()?),
                Some(Long("model-dir")) => model_dir = Some(parser.value()?.into()),
                Some(Long("port")) => port = Some(parser.value()?.parse()?),
                Some(Long("save")) => save = Some(parser.value()?.into()),
                Some(Long("serve")) => serve = true,
                Some(_) => return Ok(Arguments { job: Job::Help, model, model_dir }),
                None => break,
            }
        }

        if model.is_some() && model_dir.is_some() {
            return Err("give --model or --model-dir, but not both".into());
        }
        let cargo: &[&str] = if for_lesson { &["lesson"] } else { &["run", "--"] };
        let job = match (serve, save, port) {
            (false, None, None) => {
                Job::Cargo(cargo.iter().map(OsString::from).chain(others).collect())
            }
            (true, None, port) if others.is_empty() => Job::Serve(port.unwrap_or(DEFAULT_PORT)),
            (false, Some(copy), None) if others.is_empty() => Job::Save(copy),
            _ => return Err(format!("these arguments do not go together.\n\n{USAGE}").into()),
        };
        Ok(Arguments { job, model, model_dir })
    }
}

/// `--port`, from `--port` or `--port=80`.
fn option_name(word: &OsStr) -> &str {
    word.to_str().unwrap_or_default().split('=').next().unwrap_or_default()
}
