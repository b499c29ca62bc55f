//! The three tools. Each checks all of its arguments before it does anything.

use crate::shell::Shell;
use lesson_common::{args::flag, args::optional_text, tool::FnTool};
use miniagent::{Jail, Result, Tool, ToolCall, Value, json, tool::number_arg};
use std::{path::PathBuf, sync::Arc, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// Also the default for a command that is left running, such as a server.
const MAX_TIMEOUT: Duration = Duration::from_secs(86_400);
/// How long `write_stdin` waits for a command's reply, unless it is told.
const DEFAULT_YIELD: Duration = Duration::from_secs(1);

/// An `Err` is why `exec` will refuse this call, so that nobody need be asked to approve it.
pub fn check(jail: &Jail, call: &ToolCall) -> Result<()> {
    if call.function.name == "exec" {
        ExecArgs::read(jail, &call.arguments()?)?;
    }
    Ok(())
}

struct ExecArgs {
    line: String,
    folder: PathBuf,
    timeout: Duration,
    /// How long to wait, if the command may then be left running.
    wait_limit: Option<Duration>,
}

impl ExecArgs {
    fn read(jail: &Jail, args: &Value) -> Result<ExecArgs> {
        let line = optional_text(args, "command")?.ok_or("give the `command` to run")?;
        if cfg!(windows) && line.trim().contains('\n') {
            return Err("cmd would run only the first line. Join the lines with &&".into());
        }

        let name = optional_text(args, "working_dir")?.unwrap_or_default();
        let Some(folder) = jail.resolve(&name).ok().filter(|folder| folder.is_dir()) else {
            let problem = format!("`working_dir` {name:?} is not a folder inside the workspace");
            return Err(format!("{problem}. Call again without `working_dir`").into());
        };

        let wait_limit = yield_time(args)?;
        let timeout = match number_arg(args, "timeout")? {
            Some(seconds) => Duration::from_secs(seconds as u64),
            None if wait_limit.is_some() => MAX_TIMEOUT,
            None => DEFAULT_TIMEOUT,
        };
        if timeout.is_zero() || timeout > MAX_TIMEOUT {
            return Err(format!("give `timeout` in seconds, 1 to {}", MAX_TIMEOUT.as_secs()).into());
        }
        Ok(ExecArgs { line, folder, timeout, wait_limit })
    }
}

pub struct Exec(pub Arc<Shell>);

impl Tool for Exec {
    fn spec(&self) -> Value {
        let shell = if cfg!(windows) { "cmd" } else { "sh" };
        json!({"name": "exec",
            "description": format!("Run a program or {shell} command, and get its output."),
            "parameters": {"type": "object", "required": ["command"], "properties": {
                "command": {"type": "string"},
                "working_dir": {"type": "string"},
                "timeout": {"type": "integer", "description": "Seconds; default 60"},
                "yield_time_ms": {"type": "integer",
                    "description": "Return after this long and leave it running"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let ExecArgs { line, folder, timeout, wait_limit } =
            ExecArgs::read(&self.0.launcher.jail, args)?;
        let id = self.0.start(&line, &folder, timeout)?;
        if wait_limit.is_none() {
            // Nobody can answer a question, so a command that asks one must not wait.
            self.0.find(id)?.close_input();
        }
        self.0.report(id, wait_limit.unwrap_or(Duration::MAX))
    }
}

pub struct WriteStdin(pub Arc<Shell>);

impl Tool for WriteStdin {
    fn spec(&self) -> Value {
        json!({"name": "write_stdin",
            "description": "Read from, write to or end a running command.",
            "parameters": {"type": "object", "required": ["session_id"], "properties": {
                "session_id": {"type": "integer"},
                "chars": {"type": "string", "description": "End a line with \\n"},
                "close_stdin": {"type": "boolean"},
                "terminate": {"type": "boolean"},
                "yield_time_ms": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let id = number_arg(args, "session_id")?.ok_or("give exec's `session_id`")?;
        let chars = optional_text(args, "chars")?;
        let close = flag(args, "close_stdin")?;
        let terminate = flag(args, "terminate")?;
        let wait_limit = yield_time(args)?.unwrap_or(DEFAULT_YIELD);

        let job = self.0.find(id)?;
        // If the command has already ended, the report below says how.
        if let Some(chars) = chars
            && job.end().is_none()
        {
            job.write(chars)?;
        }
        if close {
            job.close_input();
        }
        if terminate {
            job.kill();
        }
        self.0.report(id, wait_limit)
    }

    /// Text sent to a running shell is a new command, so only looking goes without approval.
    fn only_reads(&self, args: &Value) -> bool {
        let is_off = |name| matches!(flag(args, name), Ok(false));
        let sends_nothing = matches!(optional_text(args, "chars"), Ok(None));
        sends_nothing && is_off("close_stdin") && is_off("terminate")
    }
}

pub fn list_exec_sessions(shell: Arc<Shell>) -> FnTool {
    let spec = json!({"name": "list_exec_sessions", "description": "List the commands left running.",
        "parameters": {"type": "object", "properties": {}}});
    let call = move |_: &Value| {
        let running = shell.running();
        let lines: Vec<String> = running.iter().map(|(id, line)| format!("{id}: {line}")).collect();
        Ok(if lines.is_empty() { "No sessions.".to_string() } else { lines.join("\n") })
    };
    FnTool { spec, call: Box::new(call), only_reads: Box::new(|_| true) }
}

fn yield_time(args: &Value) -> Result<Option<Duration>> {
    let milliseconds = number_arg(args, "yield_time_ms")?;
    Ok(milliseconds.map(|count| Duration::from_millis(count as u64)))
}
