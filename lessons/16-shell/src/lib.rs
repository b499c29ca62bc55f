//! A shell for the model: `exec` runs a command, and `write_stdin` and `list_exec_sessions` manage
//! those that keep running. Read `job.rs` first.
//!
//! A command can reach whatever its user can, so put lesson 7's `Approval` in front of these tools.

mod job;
mod launch;
mod output;
mod sandbox;
mod shell;
mod tools;

pub use launch::shell_command;
pub use sandbox::Sandbox;
pub use shell::Shell;
pub use tools::check;

use lesson_common::StopFlag;
use miniagent::{Config, Registry, Result, executor::OUTPUT_CAP};
use std::sync::Arc;

/// Adds the three tools. It reads `FILE_BASE_DIR`, `SHELL_SANDBOX`, `SHELL_WRITABLE` and
/// `SHELL_PASS_ENV`. `stop` ends every command, and so does dropping the tools and the [`Shell`].
pub fn add_tools(tools: &mut Registry, config: &Config, stop: &StopFlag) -> Result<Arc<Shell>> {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    let shell = Arc::new(Shell::new(launch::Launcher::new(config)?, stop.clone(), cap));
    tools.add(tools::Exec(shell.clone()));
    tools.add(tools::WriteStdin(shell.clone()));
    tools.add(tools::list_exec_sessions(shell.clone()));
    Ok(shell)
}
