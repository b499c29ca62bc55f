//! Lesson 16's solution.

use lesson_common::process::Process;
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};
use std::process::{Command, Stdio};
use std::{io::Read, thread, time::Duration};

pub struct Exec {
    pub jail: Jail,
    pub limit: Duration,
}

impl Tool for Exec {
    fn spec(&self) -> Value {
        json!({"name": "exec", "description": "Run a shell command, and get its output.",
            "parameters": {"type": "object", "required": ["command"], "properties": {
                "command": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let line = text_arg(args, "command")?;

        // `2>&1` sends the command's errors into the same pipe as its output.
        let line =
            if cfg!(windows) { format!("({line}) 2>&1") } else { format!("exec 2>&1; {line}") };

        // This is `sh`, or `cmd` on Windows. It inherits none of our keys.
        let mut command = lesson_shell::shell_command(&line);
        command.current_dir(&self.jail.root);
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        run(command, self.limit)
    }
}

/// Runs `command`, and returns its exit code and its output, as in "Exit code 0\nhello".
/// After `limit`, it ends the command and returns an error: "Timed out", and the output so far.
fn run(command: Command, limit: Duration) -> Result<String> {
    let mut process = Process::spawn(command)?;

    // A command whose pipe is full stops and waits, so a thread reads while we wait.
    let mut pipe = process.stdout.take().ok_or("the command has no output pipe")?;
    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.read_to_end(&mut bytes);
        bytes
    });

    let status = process.wait(limit)?;

    // The pipe closes only when every process that holds it has ended. So end them first.
    drop(process);
    let bytes = reader.join().map_err(|_| "the output could not be read")?;
    let output = String::from_utf8_lossy(&bytes);

    match status {
        Some(status) => Ok(format!("Exit code {}\n{output}", status.code().unwrap_or(-1))),
        None => Err(format!("Timed out after {limit:?}. Try a quicker command\n{output}").into()),
    }
}

#[cfg(test)]
mod checks;
