//! A server that is our child process. Each message is one line on its stdin or stdout.

use super::{MAX_MESSAGE, Shared, TOO_LARGE, Transport, received};
use crate::ServerSettings;
use lesson_common::lock;
use lesson_common::process::{
    Process, clean_environment, read_in_background, wait_for_last_output, write_in_background,
};
use miniagent::Result;
use std::io::{BufRead, BufReader, Read};
use std::process::{self, Command};
use std::sync::{Arc, Mutex, mpsc::Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How long a server gets at each stage of being ended.
const TIME_TO_END: Duration = Duration::from_secs(1);
const LOG_BYTES: usize = 1000;

pub struct Stdio {
    process: Process,
    /// The end of its stderr, which is where a server says why it died.
    log: Arc<Mutex<Vec<u8>>>,
    log_reader: JoinHandle<()>,
}

impl Stdio {
    pub fn open(
        settings: &ServerSettings,
        lines: Receiver<String>,
        router: Shared,
    ) -> Result<Stdio> {
        let mut process = start(settings)?;
        let stdin = process.stdin.take().ok_or("it has no stdin")?;
        let stdout = process.stdout.take().ok_or("it has no stdout")?;
        let stderr = process.stderr.take().ok_or("it has no stderr")?;

        write_in_background(stdin, lines); // if the server has died, the reader says so
        thread::spawn(move || {
            let why = read_lines(stdout, &router);
            lock(&router).close(why);
        });

        let log = Arc::new(Mutex::new(Vec::new()));
        let same_log = log.clone();
        let log_reader = read_in_background(stderr, move |bytes| {
            let mut log = lock(&same_log);
            log.extend_from_slice(bytes);
            let excess = log.len().saturating_sub(LOG_BYTES);
            log.drain(..excess);
        });
        Ok(Stdio { process, log, log_reader })
    }
}

impl Transport for Stdio {
    fn log_note(&self) -> String {
        wait_for_last_output(&self.log_reader);
        let log = lock(&self.log);
        format!(", with this in its log: {:?}", String::from_utf8_lossy(&log).trim())
    }
}

/// Its stdin is closed by now, which is the first request to end. Dropping `process` is the last.
impl Drop for Stdio {
    fn drop(&mut self) {
        if let Ok(None) = self.process.wait(TIME_TO_END) {
            self.process.ask_to_end();
            let _ = self.process.wait(TIME_TO_END);
        }
    }
}

fn start(settings: &ServerSettings) -> Result<Process> {
    let mut command = Command::new(&settings.command);
    clean_environment(&mut command);
    command.args(&settings.args).envs(&settings.env);
    command.stdin(process::Stdio::piped());
    command.stdout(process::Stdio::piped());
    command.stderr(process::Stdio::piped());

    if let Some(folder) = &settings.cwd {
        if !folder.is_dir() {
            return Err(format!("its `cwd`, {}, is not a folder", folder.display()).into());
        }
        command.current_dir(folder);
    }

    let advice = "`command` is one installed program, and its arguments go in `args`";
    let cannot = |error| format!("cannot run {:?}: {error}. {advice}", settings.command);
    Ok(Process::spawn(command).map_err(cannot)?)
}

/// Returns why it could read no more.
fn read_lines(stdout: impl Read, router: &Shared) -> &'static str {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        match stdout.by_ref().take(MAX_MESSAGE).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => return "quit",
            Ok(length) if length as u64 == MAX_MESSAGE => return TOO_LARGE,
            Ok(_) => received(router, &String::from_utf8_lossy(&line)),
        }
    }
}
