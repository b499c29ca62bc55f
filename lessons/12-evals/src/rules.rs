//! The rules: checks that cost nothing and never change their mind. Each failure is a sentence.

use crate::numbers::{has, mentions};
use crate::{Case, ExpectedFile};
use miniagent::{Registry, Result, files, tools::files::read::plain_line_ends};
use std::path::Path;

/// A case that expects a tool which the agent lacks is our mistake, and not the model's.
pub fn missing_tools(case: &Case, tools: &Registry) -> Vec<String> {
    let mut failures = Vec::new();
    for name in &case.expected_tools {
        if !tools.offered().iter().any(|tool| counts_as(tool, name)) {
            failures.push(format!("this agent has no tool named {name}"));
        }
    }
    failures
}

/// What is wrong with an attempt. Nothing means that it passed.
pub fn failures(
    case: &Case,
    answer: &str,
    tools_called: &[String],
    workspace: &Path,
) -> Vec<String> {
    let mut failures = Vec::new();
    for tool in &case.expected_tools {
        if !tools_called.iter().any(|called| counts_as(called, tool)) {
            failures.push(format!("{tool} was not called"));
        }
    }
    for text in &case.expected_contains {
        if !mentions(answer, text) {
            failures.push(format!("the answer lacks {text:?}"));
        }
    }
    for text in &case.forbidden_contains {
        if mentions(answer, text) {
            failures.push(format!("the answer has {text:?}"));
        }
    }
    for file in &case.expected_files {
        if let Err(problem) = check_file(file, workspace) {
            failures.push(format!("{}: {problem}", file.path));
        }
    }
    failures
}

/// Stored datasets name tools as they were called then. Such a name stands for the tools that do
/// its work now.
fn counts_as(called: &str, expected: &str) -> bool {
    let former_names: &[&str] = match called {
        "list_dir" => &["file_io", "list_folder"],
        "read_file" | "write_file" | "edit_file" | "append_file" => &["file_io"],
        "rename_file" | "delete_file" | "mkdir" => &["file_io"],
        "web_search" => &["search"],
        _ => &[],
    };
    called == expected || former_names.contains(&expected)
}

fn check_file(expected: &ExpectedFile, workspace: &Path) -> Result<()> {
    let path = workspace.join(&expected.path);
    let must_exist = expected.must_exist.unwrap_or(true);
    let exists = path.symlink_metadata().is_ok();
    match (must_exist, exists) {
        (true, true) => {}
        (false, false) => return Ok(()),
        (true, false) => return Err("it is missing".into()),
        (false, true) => return Err("it should not exist".into()),
    }

    // An agent with a shell can make links.
    if !path.canonicalize()?.starts_with(workspace.canonicalize()?) {
        return Err("it links outside the workspace".into());
    }

    let size = if path.is_file() { path.metadata()?.len() } else { 0 };
    let least = expected.min_size_bytes.unwrap_or(0);
    if size < least {
        return Err(format!("it has {size} bytes, and needs {least}").into());
    }

    if expected.content_contains.is_empty() && expected.content_lacks.is_empty() {
        return Ok(());
    }
    check_content(expected, &files::read_text(&path, 10_000_000)?)
}

/// All kinds of line ending count as the same.
fn check_content(expected: &ExpectedFile, text: &str) -> Result<()> {
    let text = plain_line_ends(text);

    for wanted in &expected.content_contains {
        if !has(&text, &plain_line_ends(wanted)) {
            return Err(format!("it lacks {wanted:?}").into());
        }
    }
    for unwanted in &expected.content_lacks {
        if has(&text, &plain_line_ends(unwanted)) {
            return Err(format!("it has {unwanted:?}").into());
        }
    }
    Ok(())
}
