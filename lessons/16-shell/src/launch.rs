//! What a command starts with: its folder, its environment and its sandbox.

use crate::sandbox::{Sandbox, confined};
use lesson_common::process::{Process, clean_environment};
use miniagent::{Config, Jail, Result};
use std::path::{Path, PathBuf};
use std::{env, ffi::OsString, process::Command};
use tempfile::TempDir;

pub struct Launcher {
    pub sandbox: Sandbox,
    pub jail: Jail,
    variables: Vec<(String, OsString)>,
    writable: Vec<PathBuf>,
    /// Compilers need somewhere for temporary files, and the shared /tmp holds other people's.
    temporary: TempDir,
}

impl Launcher {
    pub fn new(config: &Config) -> Result<Launcher> {
        let jail = config.jail()?;
        let temporary = tempfile::tempdir()?;

        let mut writable = vec![jail.root.clone(), temporary.path().into(), "/dev/null".into()];
        // Shared memory. Python's `multiprocessing`, for example, keeps its locks there.
        writable.push("/dev/shm".into());
        for path in config.get("SHELL_WRITABLE").into_iter().flat_map(env::split_paths) {
            let missing = |error| format!("SHELL_WRITABLE names {path:?}: {error}");
            writable.push(path.canonicalize().map_err(missing)?);
        }

        let mode = config.choice("SHELL_SANDBOX", &["auto", "require", "off"])?;
        let sandbox = if mode == "off" { Sandbox::Off } else { confined(&writable, Ok)? };
        if mode == "require" && sandbox != Sandbox::InForce {
            return Err(format!("SHELL_SANDBOX is `require`, but {sandbox}").into());
        }
        Ok(Launcher { sandbox, jail, variables: variables(config), writable, temporary })
    }

    /// A shell that will run `line` in `folder`. cmd cannot start in a path that begins `\\?\`.
    pub fn command(&self, line: &str, folder: &Path) -> Command {
        let mut command = shell_command(line);
        command.current_dir(dunce::simplified(folder)).envs(self.variables.clone());
        for name in ["TMPDIR", "TEMP", "TMP"] {
            command.env(name, self.temporary.path());
        }
        // Colour codes cost tokens, and Python would delay its output until it ended.
        command.env("NO_COLOR", "1").env("TERM", "dumb").env("PYTHONUNBUFFERED", "1");
        command
    }

    pub fn spawn(&self, command: Command) -> Result<Process> {
        if self.sandbox == Sandbox::Off {
            return Ok(Process::spawn(command)?);
        }
        confined(&self.writable, |sandbox| {
            if sandbox != self.sandbox {
                return Err("the sandbox is no longer as it was at start-up".into());
            }
            Ok(Process::spawn(command)?)
        })
    }
}

/// The variables that SHELL_PASS_ENV adds to the common list.
fn variables(config: &Config) -> Vec<(String, OsString)> {
    let mut variables = Vec::new();
    for name in lesson_common::list_setting(config, "SHELL_PASS_ENV") {
        // What is set in .env is in the settings, and not in our own environment.
        let from_settings = config.get(&name.to_uppercase()).map(OsString::from);
        if let Some(value) = env::var_os(name).or(from_settings) {
            variables.push((name.to_string(), value));
        }
    }
    variables
}

/// The system's shell, ready to run `line` with none of our secret variables.
#[cfg(not(windows))]
pub fn shell_command(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    clean_environment(&mut command);
    command.args(["-c", line]);
    command
}

/// cmd prints in an old code page unless it starts under 65001, which is UTF-8. So one cmd sets
/// that, and starts a second. The line travels in a variable, so only the second reads its quotes.
#[cfg(windows)]
pub fn shell_command(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.raw_arg(r#"/D /V:ON /S /C "chcp 65001 <nul >nul & cmd /D /S /C "!EXEC_LINE!"""#);
    clean_environment(&mut command);
    command.env("EXEC_LINE", line).env("PYTHONIOENCODING", "utf-8");
    command
}
