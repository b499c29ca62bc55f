//! The command line: arguments in, an exit status out.

use miniagent::console::{Console, repl, report, show};
use miniagent::model::{client::Client, demo::DemoModel};
use miniagent::{Agent, Config, Model, Outcome, Result, config::standard_agent};
use std::{process::ExitCode, sync::Arc};

const USAGE: &str = "Usage: miniagent [--demo] [-i] [\"task\"]   (no task: a chat; settings: .env)
  -i      stay in the chat after the task; there, type clear to forget it and exit to leave
  --demo  use a rule-based stand-in for the model, which needs no server
  --help, --version";

/// 0 is an answer, 1 a run that failed, and 2 bad arguments or settings.
fn main() -> ExitCode {
    let result = run().map_err(|error| report(&Outcome::Failed(error.to_string())));
    ExitCode::from(result.unwrap_or(2))
}

/// Reads the arguments, builds the agent, and gives it the task or the prompt.
fn run() -> Result<u8> {
    let print = |text: &str| Ok(report(&Outcome::Answered(text.to_string())));
    let (mut demo, mut stay, mut words) = (false, false, Vec::<String>::new());
    for argument in std::env::args_os().skip(1) {
        match argument.to_str().ok_or("an argument is not valid UTF-8")?.trim() {
            "-h" | "--help" => return print(USAGE),
            "-V" | "--version" => return print(concat!("miniagent ", env!("CARGO_PKG_VERSION"))),
            "--demo" => demo = true,
            "-i" => stay = true,
            word if word.contains(' ') || word.starts_with(|c| c != '-') => words.push(word.into()),
            other => return Err(format!("{other:?} is no task or option\n{USAGE}").into()),
        }
    }
    let mut config = Config::load()?;
    let mut model: Arc<dyn Model> = Arc::new(Client::new(&config)?);
    if demo {
        show("Demo", "A rule-based stand-in plays the model. The loop and the tools are real.");
        model = Arc::new(DemoModel);
        // A stand-in's words must not end up in a real conversation, and it cannot plan.
        config.set("MEMORY_PATH", "");
        config.set("USE_PLANNER", "false");
    }
    let mut agent = standard_agent(&config, model)?;
    agent.hooks.push(Box::new(Console));
    let turn = |agent: &mut Agent, task: &str| report(&agent.run(task));
    let status = if words.is_empty() { 0 } else { turn(&mut agent, &words.join(" ")) };
    if stay || words.is_empty() { repl(&mut agent, turn).map(|()| 0) } else { Ok(status) }
}
