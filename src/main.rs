//! The `miniagent` command: build an agent, and give it a task or a chat.

use miniagent::config::standard_agent;
use miniagent::console::{Console, print_answer, print_error, repl, report, show};
use miniagent::model::demo::DemoModel;
use miniagent::support::arguments::{Arguments, read_task};
use miniagent::support::file_tools;
use miniagent::{Agent, Client, Config, Result};
use std::process::ExitCode;
use std::sync::Arc;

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

fn run() -> Result<u8> {
    let arguments = Arguments::read()?;

    // `--help` and `--version` only print a text.
    if let Some(text) = arguments.text_to_print {
        return Ok(print_answer(text));
    }

    let task = read_task(&arguments.words, arguments.chat_afterwards)?;
    let mut agent = build_agent(arguments.demo)?;
    agent.hooks.push(Box::new(Console));

    if let Some(task) = task {
        let status = turn(&mut agent, &task);
        if !arguments.chat_afterwards {
            return Ok(status);
        }
    }

    // The chat. `repl` calls `turn` for each line that the user types.
    repl(&mut agent, turn)?;
    Ok(0)
}

/// The agent that the settings describe, on a real model or on the stand-in.
fn build_agent(demo: bool) -> Result<Agent> {
    let mut config = Config::load()?;

    if demo {
        show("Demo", "A rule-based stand-in plays the model. The loop and the tools are real.");

        // The stand-in cannot plan, and its words must stay out of a real chat.
        config.set("USE_PLANNER", "false");
        config.set("MEMORY_PATH", "");
        return standard_agent(&config, Arc::new(DemoModel));
    }

    let mut client = Client::new(&config)?;
    client.no_server_advice += ". To try miniagent with no model, add --demo";
    let mut agent = standard_agent(&config, Arc::new(client))?;

    // A real model does better with one small tool for each action of `file_io`,
    // such as `read_file`. So it is offered those, and each of them calls `file_io`.
    file_tools::attach(&mut agent, &config.jail()?);
    Ok(agent)
}

/// Works on one task, prints how it ended, and returns the exit status.
fn turn(agent: &mut Agent, task: &str) -> u8 {
    let outcome = agent.run(task);
    report(&outcome)
}
