//! Lesson 7: a rule that needs nobody to ask. Check it with `cargo lesson check 7`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Hook, Jail, Result, ToolCall, files::real_path};

/// Any call may read. Only the file tools may write, and only in the folder `drafts`.
pub struct DraftsOnly {
    pub jail: Jail,
}

impl DraftsOnly {
    fn in_drafts(&self, name: &str) -> bool {
        // TODO: this is the naive check again. Let `self.jail` and `real_path` help.
        name.starts_with("drafts")
    }
}

impl Hook for DraftsOnly {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        let args = call.arguments().unwrap_or_default();
        let path = args["path"].as_str().unwrap_or_default();
        // TODO: this allows everything. Refuse what breaks the rule, with a reason that mentions
        // drafts. The tool's name is `call.function.name`. For the file tools and their arguments,
        // see `TOOLS` in the core's src/tools/files/mod.rs.
        Ok(None)
    }
}

#[cfg(test)]
mod checks;
