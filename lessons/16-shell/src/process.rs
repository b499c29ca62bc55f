//! One running command. Reading from it, writing to it and waiting for it can each block for ever,
//! so each has a thread, and the agent only ever waits for news from them.

use crate::{group::Group, launch::Launcher, output::Output};
use miniagent::Result;
use std::io::{self, PipeReader, Read, Write};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{fmt, thread, time::Duration};

/// How long to wait for the last output. It takes this long only if a process has left the group
/// and kept the pipe.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// How many writes may wait for a command that is not reading.
const QUEUED_WRITES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    Killed,
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ending::Exited(status) => match status.code() {
                Some(code) => write!(formatter, "Exit code {code}"),
                None => write!(formatter, "Ended by {status}"),
            },
            Ending::TimedOut(limit) => write!(formatter, "Timed out after {} s", limit.as_secs()),
            Ending::Killed => write!(formatter, "Terminated"),
        }
    }
}

/// Dropping it ends the command.
pub struct Process {
    shared: Arc<Shared>,
    /// The first ending sent here is the one that counts.
    end: Sender<Ending>,
    input: Mutex<Option<SyncSender<String>>>,
}

struct Shared {
    output: Mutex<Output>,
    ending: Mutex<Option<Ending>>,
    /// Wakes whoever is waiting for `ending` to be set.
    ended: Condvar,
}

impl Process {
    pub fn start(
        launcher: &Launcher,
        mut command: Command,
        timeout: Duration,
        output: Output,
    ) -> Result<Process> {
        // One pipe for both streams keeps errors in order with the rest.
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let mut group = Group::new(&mut command)?;
        let mut child = launcher.spawn(command)?;
        if let Err(error) = group.watch(&child) {
            child.kill()?;
            child.wait()?;
            return Err(error.into());
        }
        let input = Mutex::new(child.stdin.take().map(feed));
        let (output, ending) = (Mutex::new(output), Mutex::new(None));
        let shared = Arc::new(Shared { output, ending, ended: Condvar::new() });
        let drained = collect(reader, shared.clone());

        let (end, endings) = mpsc::channel();
        let process = Process { shared: shared.clone(), end: end.clone(), input };
        thread::spawn(move || end.send(child.wait().map_or(Ending::Killed, Ending::Exited)).ok());
        thread::spawn(move || {
            let ending = endings.recv_timeout(timeout).unwrap_or(Ending::TimedOut(timeout));
            drop(group); // whatever the ending, nothing that the command started is left running
            let _ = drained.recv_timeout(LAST_OUTPUT);
            *lock(&shared.ending) = Some(ending);
            shared.ended.notify_all();
        });
        Ok(process)
    }

    /// Returns as soon as the command has ended, or with `None` after `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Ending> {
        let ending = lock(&self.shared.ending);
        let waited = self.shared.ended.wait_timeout_while(ending, patience, |end| end.is_none());
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn kill(&self) {
        let _ = self.end.send(Ending::Killed); // fails only if it has already ended
        self.wait(Duration::from_secs(10));
    }

    pub fn take_output(&self) -> String {
        lock(&self.shared.output).take()
    }

    pub fn write(&self, text: String) -> Result<()> {
        let input = lock(&self.input);
        let input = input.as_ref().ok_or("its input is closed. Call again without `chars`")?;
        Ok(input.try_send(text).map_err(|_| "it is not reading its input, so nothing was sent")?)
    }

    /// The command sees the end of its input, once it has read what was already written.
    pub fn close_input(&self) {
        *lock(&self.input) = None;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Passes on what is sent to the channel, and closes `stdin` when the channel is dropped.
fn feed(mut stdin: ChildStdin) -> SyncSender<String> {
    let (sender, texts) = mpsc::sync_channel::<String>(QUEUED_WRITES);
    thread::spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
    sender
}

/// Reads all the time, since a command whose pipe is full stands still. The channel tells when the
/// output has ended.
fn collect(mut reader: PipeReader, shared: Arc<Shared>) -> mpsc::Receiver<()> {
    let (done, drained) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 32_768];
        loop {
            match reader.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return done.send(()),
                Ok(count) => lock(&shared.output).push(&buffer[..count]),
            }
        }
    });
    drained
}

/// Carries on even if another thread panicked with the lock: a command must still be ended.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
