//! The server as a program: what it may inherit, what it logs, and how it is ended.

use crate::ServerSettings;
use miniagent::Result;
use std::io::Read;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// What a program needs in order to run. The rest of our environment, with its keys, stays ours.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL TERM LANG LC_ALL TZ TMPDIR \
    APPDATA LOCALAPPDATA USERPROFILE USERNAME SYSTEMROOT SYSTEMDRIVE PROGRAMFILES PATHEXT TEMP";

/// How long a server gets at each stage of being ended.
const GRACE: Duration = Duration::from_secs(1);

pub struct Process {
    child: Child,
    /// The end of its stderr, which is where a server says why it died.
    log: Arc<Mutex<Vec<u8>>>,
    logger: JoinHandle<()>,
}

impl Process {
    pub fn start(settings: &ServerSettings) -> Result<(Process, ChildStdin, ChildStdout)> {
        let mut command = Command::new(&settings.command);
        command.args(&settings.args).env_clear();
        for name in INHERITED.split(' ') {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.envs(&settings.env);
        if let Some(folder) = &settings.cwd {
            if !folder.is_dir() {
                return Err(format!("its `cwd`, {}, is not a folder", folder.display()).into());
            }
            command.current_dir(folder);
        }
        // Launchers such as npx start the real server as their child. A group holds them all.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let advice = "`command` is one installed program, and its arguments go in `args`";
        let cannot = |error| format!("cannot run {:?}: {error}. {advice}", settings.command);
        let mut child = command.spawn().map_err(cannot)?;

        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err("it has no pipes".into());
        };
        let log = Arc::new(Mutex::new(Vec::new()));
        let shared = log.clone();
        let logger = thread::spawn(move || keep_tail(stderr, &shared));
        Ok((Process { child, log, logger }, stdin, stdout))
    }

    pub fn last_words(&self) -> String {
        wait_until(|| self.logger.is_finished());
        let log = self.log.lock().map(|log| log.clone()).unwrap_or_default();
        String::from_utf8_lossy(&log).trim().to_string()
    }

    fn ends_soon(&mut self) -> bool {
        wait_until(|| !matches!(self.child.try_wait(), Ok(None)))
    }
}

/// Its stdin has been closed by now, which is the polite request to leave. Then we insist.
impl Drop for Process {
    fn drop(&mut self) {
        let ended = self.ends_soon();
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let group = Pid::from_child(&self.child);
            if !ended {
                let _ = kill_process_group(group, Signal::TERM);
                self.ends_soon();
            }
            let _ = kill_process_group(group, Signal::KILL);
        }
        if !ended {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// Someone has to read stderr: once that pipe is full, the server freezes at its next log line.
fn keep_tail(mut stderr: impl Read, log: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut buffer)
        && let Ok(mut log) = log.lock()
    {
        log.extend_from_slice(&buffer[..count]);
        let excess = log.len().saturating_sub(1000);
        log.drain(..excess);
    }
}

fn wait_until(mut done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + GRACE;
    while !done() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}
