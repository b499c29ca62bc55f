//! Lesson 16: an `exec` tool that ends a command on time. Check it with `cargo lesson check 16`.
#![allow(unused_imports, unused_variables)] // only until you use them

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
    // TODO: write this function. You will need:
    //   Process::spawn(command)?   starts the command
    //   process.stdout.take()      the pipe with its output; the pipe holds only about 64 kB
    //   process.wait(limit)?       its exit status, or `None` if it is still running
    //   drop(process)              ends the command, and everything that the command started
    Err("`run` in exercise.rs is not written yet".into())
}

#[cfg(test)]
mod checks;
