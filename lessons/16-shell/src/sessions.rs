//! The commands whose ending the model has not seen yet, each under a number.

use crate::process::{Ending, Process, lock};
use crate::{launch::Launcher, output::Output};
use lesson_streaming::StopFlag;
use miniagent::{Result, executor::clip};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Each costs a few threads and pipes, and a forgetful model would go on starting servers.
const MAX_SESSIONS: usize = 16;
/// How often a waiting tool looks at the stop flag. A command's ending wakes it at once.
const GLANCE: Duration = Duration::from_millis(50);
/// Bytes set aside for the first line of a result and the note in its middle.
const ROOM_FOR_NOTES: usize = 300;

pub struct Sessions {
    /// Fields are dropped in order, so the commands end before their temporary folder goes.
    open: Mutex<BTreeMap<usize, Session>>,
    next_id: AtomicUsize,
    launcher: Launcher,
    stop: StopFlag,
    cap: usize,
}

struct Session {
    line: String,
    process: Arc<Process>,
}

impl Sessions {
    pub fn new(launcher: Launcher, stop: StopFlag, cap: usize) -> Sessions {
        Sessions { open: Mutex::default(), next_id: AtomicUsize::new(1), launcher, stop, cap }
    }

    /// Starts a command and returns its number.
    pub fn start(&self, line: &str, folder: &str, timeout: Duration) -> Result<usize> {
        self.stop.check()?;
        let command = self.launcher.command(line, folder)?;
        let mut open = lock(&self.open);
        if open.len() >= MAX_SESSIONS {
            let advice = "See list_exec_sessions, and terminate one with write_stdin";
            return Err(format!("{MAX_SESSIONS} sessions are open already. {advice}").into());
        }
        let output = Output::new(self.cap.saturating_sub(ROOM_FOR_NOTES) / 2);
        let process = Process::start(&self.launcher, command, timeout, output);
        let process = process.map_err(|error| format!("the command could not start: {error}"))?;
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        open.insert(id, Session { line: line.to_string(), process: Arc::new(process) });
        Ok(id)
    }

    pub fn find(&self, id: usize) -> Result<Arc<Process>> {
        let process = lock(&self.open).get(&id).map(|session| session.process.clone());
        Ok(process.ok_or(format!("session {id} is not open. See list_exec_sessions"))?)
    }

    /// Waits until the command ends or `patience` runs out, and returns its new output.
    pub fn report(&self, id: usize, patience: Duration) -> Result<String> {
        let process = self.find(id)?;
        let started = Instant::now();
        let ending = loop {
            if self.stop.is_stopped() {
                process.kill();
            }
            let left = patience.saturating_sub(started.elapsed());
            let ending = process.wait(left.min(GLANCE));
            if ending.is_some() || left.is_zero() {
                break ending;
            }
        };
        let output = process.take_output();
        let Some(ending) = ending else {
            return Ok(format!("Still running, with session_id {id}\n{output}"));
        };
        lock(&self.open).remove(&id);
        match ending {
            Ending::TimedOut(_) => {
                Err(format!("{ending}. If it needs longer, raise `timeout`\n{output}").into())
            }
            Ending::Killed if self.stop.is_stopped() => {
                Err(format!("the command was cancelled\n{output}").into())
            }
            // A failing test is not a failure of the tool: it is what the model asked to find out.
            _ => Ok(format!("{ending}\n{output}")),
        }
    }

    pub fn list(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (id, Session { line, process }) in lock(&self.open).iter() {
            let ending = process.wait(Duration::ZERO);
            let state = ending.map_or("Running".to_string(), |ending| ending.to_string());
            lines.push(format!("{id}: {state}: {}", clip(line, 60).replace('\n', " ")));
        }
        lines
    }
}
