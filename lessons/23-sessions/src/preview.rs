//! Looking at a call before a person is asked about it: what it would change, and whether it can
//! run at all.

use lesson_jail::Approval;
use lesson_workspace::preview;
use miniagent::{Event, Hook, Jail, Result, ToolCall};

/// Every call in a reply is looked at before any of them runs.
const TOO_EARLY: &str = "The earlier calls in your reply had not run when this call was checked. \
    Only if they solve this problem, send it again";

/// The same approval, with a diff in each question about a file.
pub fn with_diffs(approval: Approval, workspace: &Jail) -> Approval {
    let workspace = workspace.clone();
    approval.with_diff(move |question| {
        let folder = match &question.subagent {
            Some(subagent) => &subagent.folder,
            None => &workspace,
        };
        preview(folder, &question.call).unwrap_or_default()
    })
}

/// Refuses a call that its tool would refuse, in the tool's own words. This hook goes before the
/// approval, so that nobody approves a write and then sees it fail.
pub struct CheckFirst {
    workspace: Jail,
    approval: Approval,
    /// Whether an earlier call in this reply may change the files.
    follows_a_write: bool,
}

impl CheckFirst {
    pub fn new(workspace: &Jail, approval: &Approval) -> CheckFirst {
        CheckFirst {
            workspace: workspace.clone(),
            approval: approval.clone(),
            follows_a_write: false,
        }
    }

    fn check(&self, call: &ToolCall) -> Result<()> {
        // A call that nobody is asked about can go straight to its tool.
        if self.approval.would_ask(call) {
            preview(&self.workspace, call)?;
            lesson_shell::check(&self.workspace, call)?;
        }
        Ok(())
    }
}

impl Hook for CheckFirst {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if only_reads {
            return Ok(None);
        }
        match self.check(call) {
            Ok(()) => {
                self.follows_a_write = true;
                Ok(None)
            }
            Err(error) if self.follows_a_write => Ok(Some(format!("{error}\n{TOO_EARLY}"))),
            Err(error) => Ok(Some(error.to_string())),
        }
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Replied(_) = event {
            self.follows_a_write = false;
        }
        Ok(())
    }
}
