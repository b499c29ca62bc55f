//! A real terminal, with a tmux server of the test's own.

use crate::User;
use lesson_kit::{TempDir, tempdir};
use std::process::Command;
use std::time::{Duration, Instant};

/// The question about a call to `tool`.
pub fn allow(tool: &str) -> String {
    format!("Allow {tool}? [y]es, [a]lways for any {tool} call, [n]o, or say what to do instead:")
}

pub struct Tmux<'a> {
    user: &'a User,
    /// Holds the server's socket.
    folder: TempDir,
}

impl Tmux<'_> {
    /// Starts the user's program in their project, and waits for its prompt.
    pub fn start<'a>(user: &'a User, arguments: &[&str]) -> Tmux<'a> {
        let tmux = Tmux { user, folder: tempdir().unwrap() };
        // `read` keeps the screen open after the program has ended.
        let script = r#""$0" "$@"; echo "status $?"; read line"#;
        let session = ["new-session", "-d", "-x", "150", "-y", "200", "sh", "-c", script];
        tmux.run(&[&session, &[user.program.to_str().unwrap()][..], arguments].concat());
        tmux.wait_for_end("You>");
        tmux
    }

    pub fn press(&self, keys: &str) {
        self.run(&["send-keys", keys]);
    }

    /// Waits until the screen ends with `prompt`, and then types a line.
    pub fn answer(&self, prompt: &str, line: &str) {
        let before = self.wait_for_end(prompt);
        self.run(&["send-keys", "-l", line]);
        self.press("Enter");
        if !line.is_empty() {
            self.wait("the typed line", |screen| screen != before);
        }
    }

    /// Returns the screen.
    pub fn wait_for(&self, text: &str) -> String {
        self.wait(text, |screen| screen.contains(text))
    }

    pub fn wait_for_end(&self, text: &str) -> String {
        self.wait(text, |screen| screen.ends_with(text))
    }

    fn wait(&self, what: &str, is_ready: impl Fn(&str) -> bool) -> String {
        let started = Instant::now();
        loop {
            let captured = self.run(&["capture-pane", "-p", "-J"]);
            let lines: Vec<&str> = captured.trim_end().lines().map(str::trim_end).collect();
            let screen = lines.join("\n");
            if is_ready(&screen) {
                return screen;
            }
            assert!(started.elapsed().as_secs() < 60, "never saw {what:?} in:\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn run(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn command(&self) -> Command {
        let mut tmux = self.user.command("tmux");
        tmux.args(["-f", "/dev/null", "-S"]).arg(self.folder.path().join("socket"));
        tmux
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
