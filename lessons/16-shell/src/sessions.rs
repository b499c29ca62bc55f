//! The commands whose ending the model has not seen yet, each under a number.

use crate::ending::{CANCELLED, RUNNING, first_line};
use crate::job::{End, Job};
use crate::{launch::Launcher, output::Output};
use lesson_common::{StopFlag, lock};
use miniagent::{Result, executor::clip};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{path::Path, time::Duration};

/// Each costs a few threads and pipes, and a forgetful model would keep starting servers.
const MAX_SESSIONS: usize = 16;
/// Bytes set aside for the first line of a result, and for the notes in its middle and at its end.
const ROOM_FOR_NOTES: usize = 500;

pub struct Sessions {
    /// Fields are dropped in order, so the commands end before their temporary folder is deleted.
    open: Mutex<BTreeMap<usize, Session>>,
    next_id: AtomicUsize,
    pub launcher: Launcher,
    stop: StopFlag,
    cap: usize,
}

struct Session {
    line: String,
    job: Arc<Job>,
}

impl Sessions {
    pub fn new(launcher: Launcher, stop: StopFlag, cap: usize) -> Sessions {
        Sessions { open: Mutex::default(), next_id: AtomicUsize::new(1), launcher, stop, cap }
    }

    /// Starts a command and returns its number.
    pub fn start(&self, line: &str, folder: &Path, timeout: Duration) -> Result<usize> {
        self.stop.check()?;
        let mut open = lock(&self.open);
        if open.len() >= MAX_SESSIONS {
            let ids = open.keys();
            let advice = format!("Terminate one of {ids:?} with write_stdin");
            return Err(format!("{MAX_SESSIONS} sessions are open already. {advice}").into());
        }

        let command = self.launcher.command(line, folder);
        let output = Output::new(self.cap.saturating_sub(ROOM_FOR_NOTES) / 2);
        let job = Job::start(&self.launcher, command, timeout, output);
        let job =
            job.map_err(|error| format!("the command could not start: {error}. Change it"))?;

        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        open.insert(id, Session { line: line.to_string(), job: Arc::new(job) });
        Ok(id)
    }

    pub fn find(&self, id: usize) -> Result<Arc<Job>> {
        let open = lock(&self.open);
        let Some(session) = open.get(&id) else {
            let mut advice = "To run a command, use exec".to_string();
            if !open.is_empty() {
                advice += &format!(". The open sessions are {:?}", open.keys());
            }
            return Err(format!("session {id} is not open. {advice}").into());
        };
        Ok(session.job.clone())
    }

    /// Waits until the command ends or `limit` has passed, and returns its new output.
    pub fn report(&self, id: usize, limit: Duration) -> Result<String> {
        let job = self.find(id)?;
        let end = job.wait(limit, &self.stop);
        let output = self.launcher.sandbox.explain(job.take_output());

        let Some(end) = end else {
            return Ok(format!("{RUNNING} {id}\n{output}"));
        };
        lock(&self.open).remove(&id);

        let line = first_line(end);
        match end {
            End::TimedOut(_) => {
                Err(format!("{line}. If it needs longer, raise `timeout`\n{output}").into())
            }
            End::Killed if self.stop.is_stopped() => Err(format!("{CANCELLED}\n{output}").into()),
            // A failing test is not a failure of the tool: it is what the model asked to find out.
            _ => Ok(format!("{line}\n{output}")),
        }
    }

    pub fn list(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (id, session) in lock(&self.open).iter() {
            let state = session.job.end().map_or("Running".to_string(), first_line);
            lines.push(format!("{id}: {state}: {}", clip(&session.line, 60).replace('\n', " ")));
        }
        lines
    }
}
