//! The commands whose ending the model has not seen yet, each under a number.

use crate::job::{End, Job};
use crate::{launch::Launcher, output::Output, sandbox::Sandbox};
use lesson_common::{StopFlag, lock};
use miniagent::Result;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{path::Path, process::ExitStatus, time::Duration};

/// Each costs a few threads and pipes, and a forgetful model would keep starting servers.
const MAX_SESSIONS: usize = 16;
/// Bytes set aside for the first line of a result, and for the notes in its middle and at its end.
const ROOM_FOR_NOTES: usize = 600;

const LEFT_CHILDREN: &str = "[What this command left running in the background was ended with it. \
    To keep a program running, give it to exec with yield_time_ms, and without `&`]";

type Show = dyn Fn(&str) + Send + Sync;

/// One agent's commands. Dropping it ends them all.
pub struct Shell {
    /// The text and the job of each command.
    /// Fields are dropped in order, so the commands end before their temporary folder is deleted.
    open: Mutex<BTreeMap<usize, (String, Arc<Job>)>>,
    next_id: AtomicUsize,
    pub(crate) launcher: Launcher,
    stop: StopFlag,
    cap: usize,
    show: OnceLock<Box<Show>>,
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
        for (id, (line, job)) in lock(&self.open).iter() {
            if job.end().is_none() {
                running.push((*id, line.clone()));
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
        open.insert(id, (line.to_string(), Arc::new(job)));
        Ok(id)
    }

    pub(crate) fn find(&self, id: usize) -> Result<Arc<Job>> {
        let open = lock(&self.open);
        let Some((_, job)) = open.get(&id) else {
            let mut advice = "To run a command, use exec".to_string();
            if !open.is_empty() {
                advice += &format!(". The open sessions are {:?}", open.keys());
            }
            return Err(format!("session {id} is not open. {advice}").into());
        };
        Ok(job.clone())
    }

    /// Waits until the command ends or `limit` has passed, and returns its new output.
    /// The first line says how it ended. Lesson 24 reads that line too.
    pub(crate) fn report(&self, id: usize, limit: Duration) -> Result<String> {
        let job = self.find(id)?;
        let end = match self.show.get() {
            Some(show) => job.wait(limit, show),
            None => job.wait(limit, &|_| {}),
        };
        let output = self.sandbox().explain(lock(&job.output).take());

        let Some(end) = end else {
            // The time makes each result new, so the core's guard does not take waiting for a repeat.
            let time = job.started.elapsed();
            return Ok(format!("Still running, with session_id {id}, after {time:.1?}\n{output}"));
        };
        lock(&self.open).remove(&id);

        match end {
            // A failing test is not a failure of the tool: it is what the model asked to find out.
            End::Exited(status) => Ok(format!("{}\n{output}", describe(status))),
            End::LeftChildren(status) => {
                Ok(format!("{}\n{LEFT_CHILDREN}\n{output}", describe(status)))
            }
            End::TimedOut(limit) => {
                let advice = "If it needs longer, raise `timeout`";
                Err(format!("Timed out after {} s. {advice}\n{output}", limit.as_secs()).into())
            }
            End::Killed if self.stop.is_stopped() => {
                Err(format!("the command was cancelled\n{output}").into())
            }
            End::Killed => Ok(format!("Terminated\n{output}")),
        }
    }
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("Exit code {code}"),
        None => format!("Ended by {status}"),
    }
}
