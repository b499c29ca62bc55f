//! Ending a command and everything that it started.
//!
//! On Unix each command leads a *process group*, which its children join, and one signal ends them
//! all. The hard case is an agent that is killed, and so runs no code of its own. The signal is
//! therefore sent by a tiny watchdog, which waits for a pipe from the agent to close. The system
//! closes that pipe however the agent ends.

use std::io;
use std::process::{Child, Command, Stdio};

/// Dropping it ends the group.
#[cfg(unix)]
pub struct Group {
    watchdog: Child,
}

#[cfg(unix)]
impl Group {
    /// Made before the command, so that no command runs if the watchdog cannot.
    pub fn new(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;
        command.process_group(0);
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "read group || exit; read never; kill -s KILL -- -$group"]);
        watchdog.env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In the agent's own group, it would die of the same Ctrl-C.
        Ok(Group { watchdog: watchdog.process_group(0).spawn()? })
    }

    pub fn watch(&mut self, leader: &Child) -> io::Result<()> {
        use std::io::Write;
        let pipe = self.watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        pipe.write_all(format!("{}\n", leader.id()).as_bytes())
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.watchdog.wait(); // `wait` closes the pipe first
    }
}

/// Windows has no such groups. `taskkill` ends a tree of processes, but only while its root lives,
/// and only if the agent is still there to run it.
#[cfg(not(unix))]
pub struct Group {
    leader: Option<u32>,
}

#[cfg(not(unix))]
impl Group {
    pub fn new(_command: &mut Command) -> io::Result<Group> {
        Ok(Group { leader: None })
    }

    pub fn watch(&mut self, leader: &Child) -> io::Result<()> {
        self.leader = Some(leader.id());
        Ok(())
    }
}

#[cfg(not(unix))]
impl Drop for Group {
    fn drop(&mut self) {
        let Some(leader) = self.leader else { return };
        let mut kill = Command::new("taskkill");
        kill.args(["/T", "/F", "/PID", &leader.to_string()]);
        let _ = kill.stdout(Stdio::null()).stderr(Stdio::null()).status();
    }
}
