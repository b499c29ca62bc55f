//! A small Rust project with one bug, and a scripted model that fixes it.

use lesson_kit::{call, say};
use miniagent::{Jail, Reply, Request, Result, Role, json};
use std::fs;

pub const TASK: &str = "The checkout charges postage on an order of 40.00. Fix it.";
pub const FIXED: &str = "postage used > where it needed >=. The test passes now.";

const TEST: &str = "cd checkout && cargo test --quiet --lib --target-dir target";
const FILE: &str = "checkout/src/lib.rs";
const MANIFEST: &str = "[package]\nname = \"checkout\"\nedition = \"2024\"\n\n[workspace]\n";
const CODE: &str = "\
/// In cents. Orders of 40.00 or more are sent free.
pub fn postage(order: u32) -> u32 {
    if order > 4000 { 0 } else { 450 }
}

#[test]
fn forty_is_sent_free() {
    assert_eq!(postage(4000), 0);
}
";

/// Makes the project, unless the workspace has it already.
pub fn create(workspace: &Jail) -> Result<()> {
    let project = workspace.root.join("checkout");
    if !project.exists() {
        fs::create_dir_all(project.join("src"))?;
        fs::write(project.join("Cargo.toml"), MANIFEST)?;
        fs::write(workspace.root.join(FILE), CODE)?;
    }
    Ok(())
}

/// Each move depends on the last result. So it says [`FIXED`] only if the test really passed.
pub fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there are no messages")?;
    let test = call("exec", json!({"command": TEST}));
    let fix = json!({"path": FILE, "old_text": "order > 4000", "new_text": "order >= 4000"});

    Ok(match last.content.as_str() {
        _ if last.role == Role::User => test,
        text if text.contains("test result: FAILED") => call("read_file", json!({"path": FILE})),
        text if text.contains("replaced 1 line") => test,
        text if text.contains("order > 4000") => call("edit_file", fix),
        text if text.contains("test result: ok. 1 passed") => say(FIXED),
        _ => say("I did not get the test's output, so I cannot go on."),
    })
}
