//! A shell for the model: `exec` runs a command, and `write_stdin` and `list_exec_sessions` manage
//! those that keep running. Read `job.rs` first.
//!
//! A command can reach whatever its user can, so put lesson 7's `Approval` in front of these tools.

mod ending;
mod job;
mod launch;
mod output;
mod sandbox;
mod sessions;
mod tools;

pub use ending::{Ending, ending};
pub use sandbox::Sandbox;
pub use tools::{check, command_of};

use lesson_common::StopFlag;
use miniagent::{Config, Registry, Result, executor::OUTPUT_CAP};
use std::sync::Arc;

/// Adds the three tools, and returns how far their commands are confined: tell the user that.
///
/// It reads `FILE_BASE_DIR`, `SHELL_SANDBOX`, `SHELL_WRITABLE` and `SHELL_PASS_ENV`. `stop` ends a
/// command that is being waited for. Dropping the last clone of the tools ends them all.
pub fn add_tools(tools: &mut Registry, config: &Config, stop: &StopFlag) -> Result<Sandbox> {
    let launcher = launch::Launcher::new(config)?;
    let sandbox = launcher.sandbox;
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    let sessions = Arc::new(sessions::Sessions::new(launcher, stop.clone(), cap));
    tools.add(tools::Exec(sessions.clone()));
    tools.add(tools::WriteStdin(sessions.clone()));
    tools.add(tools::ListExecSessions(sessions));
    Ok(sandbox)
}
