//! Lesson 13's solution.

use miniagent::{Observation, ToolCall};

/// The assistant says that it has deleted `file`. Do this run's calls and results bear that out?
fn was_deleted(file: &str, record: &[(ToolCall, Observation)]) -> bool {
    let mut deleted = false;
    for (call, observation) in record {
        let arguments = call.arguments().unwrap_or_default();
        if arguments["filename"] == file && observation.ok {
            match arguments["action"].as_str() {
                Some("delete") => deleted = true,
                Some("write" | "append") => deleted = false,
                _ => {}
            }
        }
    }
    deleted
}

mod checks;
