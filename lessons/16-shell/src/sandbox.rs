//! Landlock: the Linux kernel refuses a command's writes outside the folders that we name.

use miniagent::Result;
use std::{fmt, path::PathBuf, thread};

/// How far commands are confined, as found by trying it. Its text is for the user.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sandbox {
    InForce,
    /// The kernel is older than Linux 6.2, and cannot stop a file from being emptied.
    Partial,
    /// This is not Linux, or its Landlock is missing or switched off.
    Unavailable,
    /// `SHELL_SANDBOX=off`.
    Off,
}

impl fmt::Display for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Sandbox::InForce => "Landlock confines what commands write, but not what they read.",
            Sandbox::Partial => "Landlock is only partly in force: commands can still empty files.",
            Sandbox::Unavailable => "Landlock is not available: commands can write anywhere.",
            Sandbox::Off => "SHELL_SANDBOX is off: commands can write anywhere.",
        })
    }
}

impl Sandbox {
    /// The kernel says only "Permission denied", and a model then tries `sudo` or `chmod`.
    pub(crate) fn explain(self, output: String) -> String {
        let confined = matches!(self, Sandbox::InForce | Sandbox::Partial);
        if !confined || !output.to_lowercase().contains("permission denied") {
            return output;
        }
        let note = "A sandbox lets commands write only in the workspace and in $TMPDIR. If a write \
            was denied, write there, or ask the user to add the folder to SHELL_WRITABLE";
        format!("{}\n[{note}]", output.trim_end())
    }
}

/// Does `work` on a new thread that may write only in `writable`. Landlock binds a thread and the
/// processes that it starts, permanently. So that thread ends here, and the agent is not bound.
pub fn confined<T: Send>(
    writable: &[PathBuf],
    work: impl FnOnce(Sandbox) -> Result<T> + Send,
) -> Result<T> {
    let finished = thread::scope(|scope| scope.spawn(|| work(restrict(writable)?)).join());
    finished.map_err(|_| "the sandbox's thread panicked")?
}

#[cfg(target_os = "linux")]
fn restrict(writable: &[PathBuf]) -> Result<Sandbox> {
    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus};
    let writes = AccessFs::from_write(ABI::V3);
    let status = Ruleset::default()
        .handle_access(writes)?
        .create()?
        .add_rules(landlock::path_beneath_rules(writable, writes))?
        .restrict_self()?;
    Ok(match status.ruleset {
        RulesetStatus::FullyEnforced => Sandbox::InForce,
        RulesetStatus::PartiallyEnforced => Sandbox::Partial,
        RulesetStatus::NotEnforced => Sandbox::Unavailable,
    })
}

#[cfg(not(target_os = "linux"))]
fn restrict(_writable: &[PathBuf]) -> Result<Sandbox> {
    Ok(Sandbox::Unavailable)
}
