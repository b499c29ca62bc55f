//! What a command starts with: its folder, its environment and its sandbox.

use crate::sandbox::{Sandbox, confined};
use miniagent::{Config, Jail, Result};
use std::process::{Child, Command};
use std::{env, ffi::OsString, path::PathBuf};
use tempfile::TempDir;

/// The only variables that a command inherits. A list of secrets to hide would miss one.
const INHERITED: &str = "PATH HOME USER LOGNAME LANG LC_ALL LC_CTYPE TZ \
    CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN VIRTUAL_ENV CONDA_PREFIX JAVA_HOME GOPATH SDKROOT \
    SYSTEMROOT SYSTEMDRIVE COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA \
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)";

pub struct Launcher {
    pub sandbox: Sandbox,
    jail: Jail,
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

    /// A shell that will run `line` in `folder`.
    pub fn command(&self, line: &str, folder: &str) -> Result<Command> {
        let path = self.jail.resolve(folder)?;
        if !path.is_dir() {
            return Err(format!("`working_dir` {folder:?} is not a folder in the workspace").into());
        }
        let mut command = shell(line);
        command.current_dir(path).env_clear().envs(self.variables.clone());
        for name in ["TMPDIR", "TEMP", "TMP"] {
            command.env(name, self.temporary.path());
        }
        // Colour codes cost tokens, and Python would hold back its output until it ended.
        command.env("NO_COLOR", "1").env("TERM", "dumb").env("PYTHONUNBUFFERED", "1");
        Ok(command)
    }

    pub fn spawn(&self, mut command: Command) -> Result<Child> {
        if self.sandbox == Sandbox::Off {
            return Ok(command.spawn()?);
        }
        confined(&self.writable, |sandbox| {
            if sandbox != self.sandbox {
                return Err("the sandbox is no longer as it was at start-up".into());
            }
            Ok(command.spawn()?)
        })
    }
}

fn variables(config: &Config) -> Vec<(String, OsString)> {
    let passed = config.get("SHELL_PASS_ENV").unwrap_or_default();
    let mut variables = Vec::new();
    for name in INHERITED.split(' ').chain(passed.split([',', ' '])) {
        // What is set in .env is in the settings, and not in our own environment.
        let from_settings = config.get(&name.to_uppercase()).map(OsString::from);
        if let Some(value) = env::var_os(name).or(from_settings) {
            variables.push((name.to_string(), value));
        }
    }
    variables
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\"")); // cmd has its own rules for quotes
    command
}
