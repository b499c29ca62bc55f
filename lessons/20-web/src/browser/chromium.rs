//! Finds Chromium, starts it, and carries its DevTools protocol: JSON messages on a pair of pipes,
//! each ended by a zero byte. A debugging port would be open to every program on the computer.
//! Pipes are ours alone, and Chromium quits when they close, even if the agent is killed.

use lesson_common::process::{Process, write_in_background};
use miniagent::{Config, Result, Value, executor::clip};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{fs, thread};

const NAMES: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const FLAGS: [&str; 13] = [
    "--headless",
    "--remote-debugging-pipe",
    "--window-size=1280,900",
    "--disable-gpu",
    "--allow-pre-commit-input",
    // No welcome page and no keychain prompt.
    "--no-first-run",
    "--use-mock-keychain",
    // No updates or sync.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // No way around the gate: not by UDP, and not for a look-up.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// Despite those flags, Chromium calls these hosts, for example about each form that it sees.
/// They bypass the gate, so they need a look-up, and the last flag makes every look-up fail.
const OWN_HOSTS: &str = "clients2.google.com;update.googleapis.com;\
    content-autofill.googleapis.com;optimizationguide-pa.googleapis.com";

/// A screenshot is the largest message, and is far below this.
const MAX_MESSAGE: u64 = 64_000_000;

/// The program in CHROMIUM_PATH, or else Chromium or Chrome on the PATH.
pub fn find_chromium(config: &Config) -> Result<PathBuf> {
    if !cfg!(unix) {
        return Err("the browser needs Linux, macOS or WSL".into());
    }
    if let Some(path) = config.get("CHROMIUM_PATH") {
        return Ok(
            which::which(path).map_err(|_| format!("CHROMIUM_PATH: {path} is not a program"))?
        );
    }
    let advice = "Chromium was not found. Install it (`sudo apt install chromium`) or Google \
        Chrome, or set CHROMIUM_PATH";
    Ok(NAMES.iter().find_map(|name| which::which(name).ok()).ok_or(advice)?)
}

pub struct Chromium {
    /// A thread does the writing, so that a browser which has stopped reading cannot block us.
    pub outgoing: Sender<String>,
    pub incoming: Receiver<Value>,
    /// Fields are dropped in order, so Chromium ends before its profile is deleted.
    _process: Process,
    /// Empty at the start, so the model has none of the user's cookies or passwords.
    profile: tempfile::TempDir,
}

impl Chromium {
    pub fn start(program: &Path, gate_port: u16) -> Result<Chromium> {
        let profile = tempfile::tempdir()?;
        // Chromium wants its pipes as files 3 and 4. Rust sets only 0 to 2, so sh moves them.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#]).arg(program).args(FLAGS);
        command.arg(format!("--proxy-server=socks5://127.0.0.1:{gate_port}"));
        // `<-loopback>` sends this computer's own addresses through the gate too.
        command.arg(format!("--proxy-bypass-list=<-loopback>;{OWN_HOSTS}"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.env("TMPDIR", profile.path()); // so that its other files go with the profile

        // Chromium will not start as root with its sandbox on. Everyone else keeps that protection.
        #[cfg(unix)]
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }

        let log = fs::File::create(profile.path().join("log"))?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let mut process = Process::spawn(command)?;

        let (outgoing, messages) = mpsc::channel();
        write_in_background(process.stdin.take().ok_or("no pipe to Chromium")?, messages);
        let incoming = read_messages(process.stdout.take().ok_or("no pipe from Chromium")?);
        Ok(Chromium { outgoing, incoming, _process: process, profile })
    }

    /// What it logged when it quit.
    pub fn last_error(&self) -> String {
        let log = fs::read_to_string(self.profile.path().join("log")).unwrap_or_default();
        let fatal = log.lines().find(|line| line.contains("FATAL"));
        clip(fatal.or(log.lines().last()).unwrap_or_default(), 500)
    }
}

fn read_messages(pipe: impl Read + Send + 'static) -> Receiver<Value> {
    // A busy page sends events between our calls too. The bound makes it wait, not fill memory.
    let (sender, messages) = mpsc::sync_channel(10_000);
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe);
        loop {
            let mut bytes = Vec::new();
            let _ = pipe.by_ref().take(MAX_MESSAGE).read_until(0, &mut bytes);
            let whole = bytes.pop() == Some(0);
            if !whole || sender.send(serde_json::from_slice(&bytes).unwrap_or_default()).is_err() {
                return;
            }
        }
    });
    messages
}
