//! The three tools. Each checks all of its arguments before it does anything.

use crate::sessions::Sessions;
use lesson_workspace::args::{flag, optional_number, optional_text};
use miniagent::{Result, Tool, Value, json, tool::text_arg};
use std::{sync::Arc, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// Also the default for a command that is left running, such as a server.
const MAX_TIMEOUT: Duration = Duration::from_secs(86_400);
/// How long `write_stdin` waits for a command's reply, unless it is told.
const DEFAULT_YIELD: Duration = Duration::from_secs(1);

pub struct Exec(pub Arc<Sessions>);

impl Tool for Exec {
    fn spec(&self) -> Value {
        let shell = if cfg!(windows) { "cmd" } else { "sh" };
        json!({"name": "exec",
            "description": format!("Run a {shell} command. Whatever it starts ends with it."),
            "parameters": {"type": "object", "required": ["command"], "properties": {
                "command": {"type": "string"},
                "working_dir": {"type": "string", "description": "Relative to the workspace"},
                "timeout": {"type": "integer", "description": "Seconds; default 60"},
                "yield_time_ms": {"type": "integer",
                    "description": "Return after this long and leave it running"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let line = optional_text(args, "command")?.ok_or("give the `command` to run")?;
        let folder = optional_text(args, "working_dir")?.unwrap_or_default();
        let patience = yield_time(args)?;
        let timeout = match optional_number(args, "timeout")? {
            Some(seconds) => Duration::from_secs(seconds as u64),
            None if patience.is_some() => MAX_TIMEOUT,
            None => DEFAULT_TIMEOUT,
        };
        if timeout.is_zero() || timeout > MAX_TIMEOUT {
            return Err(format!("give `timeout` in seconds, 1 to {}", MAX_TIMEOUT.as_secs()).into());
        }
        let id = self.0.start(&line, &folder, timeout)?;
        if patience.is_none() {
            // Nobody can answer it, so a command that asks a question must not wait for one.
            self.0.find(id)?.close_input();
        }
        self.0.report(id, patience.unwrap_or(Duration::MAX))
    }
}

pub struct WriteStdin(pub Arc<Sessions>);

impl Tool for WriteStdin {
    fn spec(&self) -> Value {
        json!({"name": "write_stdin",
            "description": "Get a running command's new output. Can also send it text or end it.",
            "parameters": {"type": "object", "required": ["session_id"], "properties": {
                "session_id": {"type": "integer"},
                "chars": {"type": "string", "description": "End a line with \\n"},
                "close_stdin": {"type": "boolean"},
                "terminate": {"type": "boolean"},
                "yield_time_ms": {"type": "integer", "description": "Wait; default 1000"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let id = optional_number(args, "session_id")?.ok_or("give exec's `session_id`")?;
        let chars = optional_text(args, "chars")?;
        let (close, terminate) = (flag(args, "close_stdin")?, flag(args, "terminate")?);
        let patience = yield_time(args)?.unwrap_or(DEFAULT_YIELD);
        let process = self.0.find(id)?;
        // If it has ended meanwhile, how it ended is the answer.
        if let (Some(chars), None) = (chars, process.wait(Duration::ZERO)) {
            process.write(chars)?;
        }
        if close {
            process.close_input();
        }
        if terminate {
            process.kill();
        }
        self.0.report(id, patience)
    }

    /// Text sent to a running shell is a new command, so only looking goes without approval.
    fn only_reads(&self, args: &Value) -> bool {
        let is_off = |name| matches!(flag(args, name), Ok(false));
        let sends_nothing = text_arg(args, "chars").unwrap_or_default().is_empty();
        sends_nothing && is_off("close_stdin") && is_off("terminate")
    }
}

pub struct ListExecSessions(pub Arc<Sessions>);

impl Tool for ListExecSessions {
    fn spec(&self) -> Value {
        json!({"name": "list_exec_sessions", "description": "List the commands left running.",
            "parameters": {"type": "object", "properties": {}}})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        let lines = self.0.list();
        Ok(if lines.is_empty() { "No sessions.".to_string() } else { lines.join("\n") })
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn yield_time(args: &Value) -> Result<Option<Duration>> {
    let milliseconds = optional_number(args, "yield_time_ms")?;
    Ok(milliseconds.map(|count| Duration::from_millis(count as u64)))
}
