//! One running command, and the threads that make sure it ends.
//!
//! Reading from a command, writing to it and waiting for it can each block forever. So each of the
//! three has a thread of its own, and the agent only looks at what those threads have found.

use crate::{launch::Launcher, output::Output};
use lesson_common::process::{Process, read_in_background, write_in_background};
use lesson_common::{StopFlag, lock, process::wait_for_last_output};
use miniagent::Result;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{io, thread};

/// How long a waiting thread sleeps before it looks again.
const PAUSE: Duration = Duration::from_millis(10);
/// How many writes may wait for a command that is not reading.
const QUEUED_WRITES: usize = 16;

/// Why a command is over.
#[derive(Clone, Copy)]
pub enum End {
    Exited(ExitStatus),
    /// It exited and left a child running, as `server &` does. We have ended that child.
    LeftChildren(ExitStatus),
    TimedOut(Duration),
    Killed,
}

/// Dropping a job ends its command.
pub struct Job {
    pub started: Instant,
    /// The model and the person read at different times, so each has a copy.
    pub output: Arc<Mutex<Output>>,
    for_screen: Arc<Mutex<Output>>,
    /// `None` once the command's input is closed.
    input: Mutex<Option<SyncSender<String>>>,
    /// Asks the supervising thread to end the command.
    cancel: StopFlag,
    /// Set by the supervising thread, once nothing is left running and all output is read.
    end: Arc<OnceLock<End>>,
}

impl Job {
    pub fn start(
        launcher: &Launcher,
        mut command: Command,
        timeout: Duration,
        output: Output,
        cancel: StopFlag,
    ) -> Result<Job> {
        // One pipe for both streams keeps errors in order with the rest of the output.
        let (pipe, pipe_entrance) = io::pipe()?;
        command.stdout(pipe_entrance.try_clone()?);
        command.stderr(pipe_entrance);
        command.stdin(Stdio::piped());
        let mut process = launcher.spawn(command)?;

        // The first thread reads.
        let for_screen = Arc::new(Mutex::new(output.clone()));
        let output = Arc::new(Mutex::new(output));
        let copies = [output.clone(), for_screen.clone()];
        let reader = read_in_background(pipe, move |bytes| {
            copies.iter().for_each(|copy| lock(copy).push(bytes));
        });

        // The second thread writes.
        let (input, texts) = mpsc::sync_channel(QUEUED_WRITES);
        write_in_background(process.stdin.take().ok_or("it has no input pipe")?, texts);

        // The third thread supervises, so the timeout applies even while nobody is waiting.
        let end = Arc::new(OnceLock::new());
        let same_cancel = cancel.clone();
        let same_end = end.clone();
        thread::spawn(move || {
            let reason = supervise(&mut process, timeout, &same_cancel);
            // Windows does not say what it ends. There, a pipe that stays open is the sign.
            let pipe_is_held =
                cfg!(windows) && matches!(reason, End::Exited(_)) && !wait_for_last_output(&reader);
            let had_children = process.end(); // ends everything that the command started
            wait_for_last_output(&reader);
            let _ = same_end.set(match reason {
                End::Exited(status) if had_children || pipe_is_held => End::LeftChildren(status),
                other => other,
            });
        });

        let input = Mutex::new(Some(input));
        Ok(Job { started: Instant::now(), output, for_screen, input, cancel, end })
    }

    /// Why the command is over, or `None` while it runs.
    pub fn end(&self) -> Option<End> {
        self.end.get().copied()
    }

    /// Waits until the command is over or `limit` has passed. `show` gets the output as it comes.
    pub fn wait(&self, limit: Duration, show: &dyn Fn(&str)) -> Option<End> {
        let started = Instant::now();
        loop {
            let end = self.end();
            let news = lock(&self.for_screen).take();
            show(&news);
            if end.is_some() || started.elapsed() >= limit {
                return end;
            }
            thread::sleep(PAUSE);
        }
    }

    /// Returns once the command is over. The limit is for a process that the system cannot end.
    pub fn kill(&self) {
        self.cancel.stop();
        self.wait(Duration::from_secs(10), &|_| {});
    }

    pub fn write(&self, text: String) -> Result<()> {
        let input = lock(&self.input);
        let Some(input) = input.as_ref() else {
            return Err("the command's input is closed. Call again without `chars`".into());
        };
        if input.try_send(text).is_err() {
            return Err("the command is not reading, so nothing was sent. Terminate it".into());
        }
        Ok(())
    }

    /// The command sees the end of its input, once it has read what was already written.
    pub fn close_input(&self) {
        *lock(&self.input) = None;
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Waits for whichever comes first: the exit, a cancel or the timeout.
fn supervise(process: &mut Process, timeout: Duration, cancel: &StopFlag) -> End {
    let started = Instant::now();
    loop {
        match process.wait(PAUSE) {
            Ok(Some(status)) => return End::Exited(status),
            Ok(None) => {}
            Err(_) => return End::Killed,
        }
        if cancel.is_stopped() {
            return End::Killed;
        }
        if started.elapsed() >= timeout {
            return End::TimedOut(timeout);
        }
    }
}
