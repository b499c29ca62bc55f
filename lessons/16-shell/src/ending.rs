//! The first line of a result says how the command ended. This file writes that line for the model,
//! and reads it back for a program. A stored conversation has only the text, so text is the input.

use crate::job::End;

pub const RUNNING: &str = "Still running, with session_id";
pub const CANCELLED: &str = "the command was cancelled";

/// How a command ended, or that it has not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    Exited(i32),
    /// By a signal that we did not send, as in a crash.
    Signalled,
    TimedOut,
    /// By a stop, or by `write_stdin`.
    Terminated,
    Running,
}

pub fn first_line(end: End) -> String {
    match end {
        End::Exited(status) | End::LeftChildren(status) => match status.code() {
            Some(code) => format!("Exit code {code}"),
            None => format!("Ended by {status}"),
        },
        End::TimedOut(limit) => format!("Timed out after {} s", limit.as_secs()),
        End::Killed => "Terminated".to_string(),
    }
}

/// What a result of `exec` or `write_stdin` reports. `None` means that the call was refused.
pub fn ending(result: &str) -> Option<Ending> {
    let line = result.lines().next()?.trim_start_matches("Error: ");
    if let Some(code) = line.strip_prefix("Exit code ") {
        return Some(Ending::Exited(code.parse().ok()?));
    }

    match line {
        "Terminated" | CANCELLED => Some(Ending::Terminated),
        _ if line.starts_with("Ended by ") => Some(Ending::Signalled),
        _ if line.starts_with("Timed out after ") => Some(Ending::TimedOut),
        _ if line.starts_with(RUNNING) => Some(Ending::Running),
        _ => None,
    }
}
