//! The commands whose ending the model has not seen yet, each under a number.

use crate::ending::{CANCELLED, RUNNING, first_line};
use crate::job::{End, Job};
use crate::{launch::Launcher, output::Output, sandbox::Sandbox};
use lesson_common::{StopFlag, lock};
use miniagent::Result;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{path::Path, time::Duration};

/// Each costs a few threads and pipes, and a forgetful model would keep starting servers.
const MAX_SESSIONS: usize = 16;
/// Bytes set aside for the first line of a result, and for the notes in its middle and at its end.
const ROOM_FOR_NOTES: usize = 600;

const LEFT_CHILDREN: &str = "[What this command left running in the background was ended with it. \
    To keep a program running, give it to exec with yield_time_ms, and without `&`]";

type Show = dyn Fn(&str) + Send + Sync;

/// One agent's commands. Dropping it ends them all.
pub struct Shell {
    /// Fields are dropped in order, so the commands end before their temporary folder is deleted.
    open: Mutex<BTreeMap<usize, Session>>,
    next_id: AtomicUsize,
    pub(crate) launcher: Launcher,
    stop: StopFlag,
    cap: usize,
    show: OnceLock<Box<Show>>,
}

struct Session {
    line: String,
    job: Arc<Job>,
}

impl Shell {
    /// How far the commands are confined. Tell the user that.
    pub fn sandbox(&self) -> Sandbox {
        self.launcher.sandbox
    }

    /// `show` gets a command's output as it comes, while a tool waits for that command.
    pub fn show_output(&self, show: impl Fn(&str) + Send + Sync + 'static) {
        let _ = self.show.set(Box::new(show));
    }

    /// The number and the text of each command that is still running.
    pub fn running(&self) -> Vec<(usize, String)> {
        let mut running = Vec::new();
        for (id, session) in lock(&self.open).iter() {
            if session.job.end().is_none() {
                running.push((*id, session.line.clone()));
            }
        }
        running
    }

    /// Ends a command and all that it started. Returns false if there is no such command.
    pub fn end(&self, id: usize) -> bool {
        self.find(id).map(|job| job.kill()).is_ok()
    }

    pub(crate) fn new(launcher: Launcher, stop: StopFlag, cap: usize) -> Shell {
        let next_id = AtomicUsize::new(1);
        Shell { open: Mutex::default(), next_id, launcher, stop, cap, show: OnceLock::new() }
    }

    /// Starts a command and returns its number.
    pub(crate) fn start(&self, line: &str, folder: &Path, timeout: Duration) -> Result<usize> {
        self.stop.check()?;
        let mut open = lock(&self.open);
        if open.len() >= MAX_SESSIONS {
            let ids = open.keys();
            let advice = format!("Terminate one of {ids:?} with write_stdin");
            return Err(format!("{MAX_SESSIONS} sessions are open already. {advice}").into());
        }

        let command = self.launcher.command(line, folder);
        let output = Output::new(self.cap.saturating_sub(ROOM_FOR_NOTES) / 2);
        let job = Job::start(&self.launcher, command, timeout, output, self.stop.child());
        let job =
            job.map_err(|error| format!("the command could not start: {error}. Change it"))?;

        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        open.insert(id, Session { line: line.to_string(), job: Arc::new(job) });
        Ok(id)
    }

    pub(crate) fn find(&self, id: usize) -> Result<Arc<Job>> {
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
    pub(crate) fn report(&self, id: usize, limit: Duration) -> Result<String> {
        let job = self.find(id)?;
        let end = match self.show.get() {
            Some(show) => job.wait(limit, show),
            None => job.wait(limit, &|_| {}),
        };
        let output = self.sandbox().explain(lock(&job.output).take());

        let Some(end) = end else {
            // The time makes each result new, so the core's guard does not take waiting for a repeat.
            return Ok(format!("{RUNNING} {id}, after {:.1?}\n{output}", job.started.elapsed()));
        };
        lock(&self.open).remove(&id);

        let line = first_line(end);
        match end {
            End::TimedOut(_) => {
                Err(format!("{line}. If it needs longer, raise `timeout`\n{output}").into())
            }
            End::Killed if self.stop.is_stopped() => Err(format!("{CANCELLED}\n{output}").into()),
            End::LeftChildren(_) => Ok(format!("{line}\n{LEFT_CHILDREN}\n{output}")),
            // A failing test is not a failure of the tool: it is what the model asked to find out.
            _ => Ok(format!("{line}\n{output}")),
        }
    }
}
