//! Another program as our child: what it inherits, how we talk to it, and how it is ended.

#[cfg_attr(windows, path = "family_windows.rs")]
mod family;

use family::Family;
use process_wrap::std::ChildWrapper;
use std::io::{self, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The only variables that a child inherits. A list of secrets to hide would miss one.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL TERM LANG LC_ALL LC_CTYPE TZ TMPDIR \
    CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN VIRTUAL_ENV CONDA_PREFIX JAVA_HOME GOPATH SDKROOT \
    SYSTEMROOT SYSTEMDRIVE COMSPEC PATHEXT USERNAME USERPROFILE APPDATA LOCALAPPDATA TEMP \
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)";

/// Gives `command` only those variables. The rest of our environment, with its keys, stays ours.
pub fn clean_environment(command: &mut Command) {
    command.env_clear();
    for name in INHERITED.split(' ') {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
}

/// A running program. Dropping this value ends the program and whatever the program started.
pub struct Process {
    /// Each is there if the command asked for `Stdio::piped()`. Use `take()` to own it.
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    child: Box<dyn ChildWrapper>,
    family: Family,
}

impl Process {
    pub fn spawn(command: Command) -> io::Result<Process> {
        let (mut child, family) = Family::spawn(command)?;
        Ok(Process {
            stdin: child.stdin().take(),
            stdout: child.stdout().take(),
            stderr: child.stderr().take(),
            child,
            family,
        })
    }

    /// How the program ended, or `None` if it is still running after `limit`.
    pub fn wait(&mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = self.child.inner_mut().try_wait()?;
            if status.is_some() || started.elapsed() >= limit {
                return Ok(status);
            }
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Asks the program to end, so that it can save its work. Windows has no such request.
    pub fn ask_to_end(&mut self) {
        self.family.ask_to_end();
    }

    /// Like `drop`, but on Unix it also says whether any of the family was still running.
    pub fn end(mut self) -> bool {
        self.family.end()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.end();
        let _ = self.child.kill(); // this also waits, so that no zombie process is left
    }
}

/// A write blocks while the program is not reading, so a thread does the writing.
/// When the channel's last sender is dropped, the thread closes `pipe`.
pub fn write_in_background(mut pipe: impl Write + Send + 'static, texts: Receiver<String>) {
    thread::spawn(move || {
        for text in texts {
            if pipe.write_all(text.as_bytes()).is_err() {
                return;
            }
        }
    });
}

/// A program whose pipe is full stops and waits, so a thread reads all the time.
/// The thread gives each piece to `keep`, and ends when the pipe closes.
pub fn read_in_background(
    mut pipe: impl Read + Send + 'static,
    mut keep: impl FnMut(&[u8]) + Send + 'static,
) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = [0; 32_768];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return,
                Ok(count) => keep(&buffer[..count]),
            }
        }
    })
}

/// Waits a second at most for a reading thread's last bytes. False means that some process still
/// holds the pipe.
pub fn wait_for_last_output(reader: &JoinHandle<()>) -> bool {
    let deadline = Instant::now() + Duration::from_secs(1);
    while !reader.is_finished() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
    reader.is_finished()
}
