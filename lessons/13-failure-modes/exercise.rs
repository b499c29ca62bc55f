//! Lesson 13: catch a false claim with no model. Check it with `cargo lesson check 13`.

use miniagent::{Observation, ToolCall};

/// The assistant says that it has deleted `file`. Do this run's calls and results bear that out?
/// A delete looks like `file_io({"action": "delete", "filename": "notes.txt"})`.
#[allow(unused_variables)] // only until you use `observation`
fn was_deleted(file: &str, record: &[(ToolCall, Observation)]) -> bool {
    let mut deleted = false;
    for (call, observation) in record {
        let arguments = call.arguments().unwrap_or_default();
        // TODO: this believes any call that names the file. Believe only a delete that worked,
        // and stop believing it if a later `write` or `append` brought the file back.
        if arguments["filename"] == file {
            deleted = true;
        }
    }
    deleted
}

mod checks;
