//! The whole agent of the miniagent course. It works in the folder where you start it.

use lesson_sessions::Parts;
use lesson_sessions::terminal::{self, Options};
use miniagent::console::{report, show};
use miniagent::{Agent, Jail, Outcome, Result};
use std::process::ExitCode;

/// The name in Cargo.toml. It is also the name of the program's data folder.
const NAME: &str = env!("CARGO_PKG_NAME");

fn main() -> ExitCode {
    match run() {
        Ok(status) => ExitCode::from(status),
        // A bad option or a bad setting.
        Err(error) => {
            report(&Outcome::from_error(error));
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<u8> {
    let Some(options) = Options::from_command_line(NAME)? else {
        return Ok(0); // the help has been shown
    };
    let config = terminal::user_settings()?;

    // `None` means the model that the settings name.
    let parts = Parts::new(&config, None, &options.data, show)?;
    terminal::run(&parts.extended(make_it_yours), &options)
}

/// Runs once for the agent, and once for each subagent. Add your own instructions here, or a tool
/// with `agent.tools.add(…)`, or a hook. A tool that writes is asked about like any other.
fn make_it_yours(agent: &mut Agent, _workspace: &Jail) {
    agent.system_prompt += "\n\nAfter you change code, run its tests.";
}
