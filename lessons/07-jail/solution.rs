//! Lesson 7's solution.

use miniagent::{Hook, Jail, Result, ToolCall, files::real_path};

/// Any call may read. Only the file tools may write, and only in the folder `drafts`.
pub struct DraftsOnly {
    pub jail: Jail,
}

impl DraftsOnly {
    fn in_drafts(&self, name: &str) -> bool {
        match self.jail.resolve(name) {
            // The jail allows a link that stays in the workspace, so we see where it leads.
            Ok(path) => real_path(&path).starts_with(self.jail.root.join("drafts")),
            Err(_) => false,
        }
    }
}

impl Hook for DraftsOnly {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        if only_reads {
            return Ok(None);
        }

        let args = call.arguments().unwrap_or_default();
        let is_draft = |argument: &str| self.in_drafts(args[argument].as_str().unwrap_or_default());

        let allowed = match call.function.name.as_str() {
            "write_file" | "edit_file" | "append_file" => is_draft("path"),
            "delete_file" | "mkdir" => is_draft("path"),
            "rename_file" => is_draft("source") && is_draft("destination"),
            _ => false,
        };

        if allowed {
            return Ok(None);
        }
        Ok(Some("you may write only with the file tools, and only inside drafts/".to_string()))
    }
}

#[cfg(test)]
mod checks;
