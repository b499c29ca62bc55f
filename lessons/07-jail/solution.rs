//! Lesson 7's solution.

use miniagent::{Hook, Jail, Result, ToolCall};

/// Any call may read. Only `file_io` may write, and only in the folder `drafts`.
pub struct DraftsOnly {
    pub jail: Jail,
}

impl DraftsOnly {
    fn in_drafts(&self, name: &str) -> bool {
        match self.jail.resolve(name) {
            Ok(path) => path.starts_with(self.jail.root.join("drafts")),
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
        let filename = args["filename"].as_str().unwrap_or_default();
        let destination = args["destination"].as_str().unwrap_or_default();

        let mut allowed = call.function.name == "file_io" && self.in_drafts(filename);
        if args["action"] == "move" {
            allowed = allowed && self.in_drafts(destination);
        }

        if allowed {
            return Ok(None);
        }
        Ok(Some("you may write only with file_io, and only inside drafts/".to_string()))
    }
}

#[cfg(test)]
mod checks;
