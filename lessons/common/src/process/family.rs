//! Ending a program and everything that it started, on Unix. We call that its *family*.
//!
//! The program leads a new *session* and a new *process group*, and its children join both. One
//! signal ends a group. Some programs, such as `timeout`, move to a group of their own, so on Linux
//! we also end every other group in the session. Only a daemon leaves the session.
//!
//! An agent that is killed runs no code of its own. So the signals come from a small watchdog,
//! which waits for a pipe from the agent to close. The system closes that pipe however we end.

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessSession};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

const WATCHDOG: &str = r#"
    # It prints a line for each group that it ends, and must go on if nobody reads those lines.
    trap '' PIPE
    # The first line is the program's id, which is also the id of its group and its session.
    read -r leader || exit

    # Each further line asks the program to end. The loop ends when the pipe closes.
    while read -r request; do kill -s TERM -- "-$leader"; done
    kill -s KILL -- "-$leader" && echo ended

    # Linux describes a process as: id (name) state parent group session ...
    grep -ah " $leader " /proc/[0-9]*/stat | while read -r line; do
        set -- ${line##*) }
        if [ "$4" = "$leader" ]; then kill -s KILL -- "-$3" && echo ended; fi
    done
"#;

pub struct Family {
    watchdog: Child,
}

impl Family {
    pub fn spawn(command: Command) -> io::Result<(Box<dyn ChildWrapper>, Family)> {
        // The watchdog starts first, so that no program runs if the watchdog cannot.
        let mut watchdog = Command::new("/bin/sh");
        watchdog
            .args(["-c", WATCHDOG])
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default());
        watchdog.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In the agent's own group, the watchdog would be ended by the same Ctrl-C as the agent.
        watchdog.process_group(0);
        let mut family = Family { watchdog: watchdog.spawn()? };

        // The wrapper has done its work once the program runs, so we keep the plain child.
        let child = CommandWrap::from(command).wrap(ProcessSession).spawn()?.into_inner();
        family.tell(&child.id().to_string())?;
        Ok((child, family))
    }

    pub fn ask_to_end(&mut self) {
        let _ = self.tell("end");
    }

    /// Returns whether any process was still running.
    pub fn end(&mut self) -> bool {
        drop(self.watchdog.stdin.take());
        let mut report = String::new();
        if let Some(mut pipe) = self.watchdog.stdout.take() {
            let _ = pipe.read_to_string(&mut report);
        }
        let _ = self.watchdog.wait();
        !report.is_empty()
    }

    fn tell(&mut self, line: &str) -> io::Result<()> {
        let pipe = self.watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(pipe, "{line}")
    }
}

/// If the program could not start, this is what ends the watchdog.
impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}
