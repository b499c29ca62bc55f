//! Ending a program and everything that it started: its *family*.
//!
//! On Unix the program leads a new *session* and a new *process group*, and its children join
//! both. One signal ends a group. Some programs, such as `timeout`, move to a group of their own,
//! so on Linux we also end every other group in the session. Only a daemon leaves the session.
//!
//! An agent that is killed runs no code of its own. So the signals come from a small watchdog,
//! which waits for a pipe from the agent to close. The system closes that pipe however we end.

use process_wrap::std::CommandWrap;
use std::io;
use std::process::{Command, Stdio};

#[cfg(unix)]
const WATCHDOG: &str = r#"
    # The first line is the program's id, which is also the id of its group and its session.
    read -r leader || exit

    # Each further line asks the program to end. The loop ends when the pipe closes.
    while read -r request; do kill -s TERM -- "-$leader"; done
    kill -s KILL -- "-$leader"

    # Linux describes a process as: id (name) state parent group session ...
    grep -ah " $leader " /proc/[0-9]*/stat | while read -r line; do
        set -- ${line##*) }
        if [ "$4" = "$leader" ]; then kill -s KILL -- "-$3"; fi
    done
"#;

#[cfg(unix)]
pub struct Family {
    watchdog: std::process::Child,
}

#[cfg(unix)]
impl Family {
    /// Made before the program starts, so that no program runs if the watchdog cannot.
    pub fn new(command: &mut CommandWrap) -> io::Result<Family> {
        use std::os::unix::process::CommandExt;
        command.wrap(process_wrap::std::ProcessSession);

        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG]);
        super::clean_environment(&mut watchdog);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In the agent's own group, the watchdog would be ended by the same Ctrl-C as the agent.
        watchdog.process_group(0);
        Ok(Family { watchdog: watchdog.spawn()? })
    }

    pub fn watch(&mut self, leader: u32) -> io::Result<()> {
        self.tell(&format!("{leader}\n"))
    }

    pub fn ask_to_end(&mut self) {
        let _ = self.tell("end\n");
    }

    pub fn end(&mut self) {
        let _ = self.watchdog.wait(); // `wait` closes the pipe first
    }

    fn tell(&mut self, line: &str) -> io::Result<()> {
        use std::io::Write;
        let pipe = self.watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        pipe.write_all(line.as_bytes())
    }
}

/// Windows has no such groups. `taskkill` ends a tree of processes, but only while its root lives,
/// and only if the agent is still there to run it.
#[cfg(not(unix))]
pub struct Family {
    leader: Option<u32>,
}

#[cfg(not(unix))]
impl Family {
    pub fn new(_command: &mut CommandWrap) -> io::Result<Family> {
        Ok(Family { leader: None })
    }

    pub fn watch(&mut self, leader: u32) -> io::Result<()> {
        self.leader = Some(leader);
        Ok(())
    }

    pub fn ask_to_end(&mut self) {}

    pub fn end(&mut self) {
        let Some(leader) = self.leader.take() else { return };
        let mut kill = Command::new("taskkill");
        kill.args(["/T", "/F", "/PID", &leader.to_string()]);
        let _ = kill.stdout(Stdio::null()).stderr(Stdio::null()).status();
    }
}

/// If the program could not start, this is what ends the watchdog.
impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}
