//! The `miniagent` command: build an agent, and give it a task or a chat.

use miniagent::console::{Console, print_answer, print_error, repl, report, show, task};
use miniagent::{Agent, Client, Config, Result, config::standard_agent, model::demo::DemoModel};
use std::{process::ExitCode, sync::Arc};

const USAGE: &str = "Usage: miniagent [--demo] [-i] [\"task\"] [-]
With no task you get a chat. Settings are in .env.
  -       add standard input to the task, up to 1 MB
  -i      stay in the chat after the task; type help there for its commands
  --demo  use a rule-based stand-in for the model, which needs no server
  --help, --version";
/// `env!` reads the version from Cargo.toml while compiling.
const VERSION: &str = concat!("miniagent ", env!("CARGO_PKG_VERSION"));

/// The exit status is 0 for an answer, 1 for a run that failed, and 2 for bad
/// arguments or settings.
fn main() -> ExitCode {
    match run() {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            print_error(&format!("Error: {error}"));
            ExitCode::from(2)
        }
    }
}

/// The whole program. An `Err` means bad arguments or settings.
fn run() -> Result<u8> {
    let mut demo = false;
    let mut stay = false;
    let mut words = Vec::new();

    // The first word is the program's own name. `args_os` never panics, as `args` can.
    for word in std::env::args_os().skip(1) {
        match word.to_str().ok_or("an argument is not valid UTF-8")?.trim() {
            "-h" | "--help" => return Ok(print_answer(USAGE)),
            "-V" | "--version" => return Ok(print_answer(VERSION)),
            "--demo" => demo = true,
            "-i" => stay = true,
            word if task::is_task_word(word) => words.push(word.to_string()),
            other => return Err(format!("{other:?} is no task or option\n{USAGE}").into()),
        }
    }

    // There may be no task, and then we go straight to the chat.
    let task = task::read_task(&words, stay)?;
    let mut agent = build_agent(demo)?;

    // The loop prints nothing by itself. This hook shows each step.
    agent.hooks.push(Box::new(Console));

    let mut status = 0;
    if let Some(task) = &task {
        status = turn(&mut agent, task);
    }

    // The chat. `repl` calls `turn` for each line that the user types.
    if task.is_none() || stay {
        status = status.max(repl(&mut agent, turn)?);
    }
    Ok(status)
}

/// The agent that the settings describe, on a real model or on the stand-in.
fn build_agent(demo: bool) -> Result<Agent> {
    // The settings come from .env and the environment.
    let mut config = Config::load()?;

    if demo {
        show("Demo", "A rule-based stand-in plays the model. The loop and the tools are real.");

        // The stand-in cannot plan, and its words must stay out of a real chat.
        config.set("USE_PLANNER", "false");
        config.set("MEMORY_PATH", "");
        return standard_agent(&config, Arc::new(DemoModel));
    }

    // Only this command has `--demo`, so the library's advice cannot name it.
    let mut client = Client::new(&config)?;
    client.no_server_advice += ". To try miniagent with no model, add --demo";

    // `Arc` lets several parts of a program share one model.
    standard_agent(&config, Arc::new(client))
}

/// Works on one task, prints how it ended, and returns the exit status.
fn turn(agent: &mut Agent, task: &str) -> u8 {
    report(&agent.run(task))
}
