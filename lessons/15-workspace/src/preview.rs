//! What a call would change, worked out without running it. A person can then approve a diff, and
//! need not be asked about a call that will be refused.

use crate::{core_tools, draft::Draft, edit, patch, write};
use lesson_common::args::flag;
use miniagent::{Jail, Result, ToolCall};

/// Unchanged lines around each change, as git shows them.
const CONTEXT: usize = 3;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The files that would change, counted from the workspace.
    pub paths: Vec<String>,
    /// A whole unified diff that names each file. What has no diff, such as a move, is one line.
    pub diff: String,
}

/// For this lesson's tools, and the core's `file_io`, `append_file`, `rename_file` and
/// `delete_file`. An `Err` is why the tool will refuse the call. `None` means another tool, or a
/// call that changes no file.
///
/// The disk can change after the preview, so the tool checks everything again when it runs.
pub fn preview(jail: &Jail, call: &ToolCall) -> Result<Option<Preview>> {
    let draft = match call.function.name.as_str() {
        "write_file" => write::plan(jail, &call.arguments()?)?,
        "edit_file" => edit::plan(jail, &call.arguments()?)?,
        "apply_patch" if flag(&call.arguments()?, "dry_run")? => return Ok(None),
        "apply_patch" => patch::plan(jail, &call.arguments()?)?,
        _ => return core_tools::preview(jail, call),
    };
    Ok(Some(of_draft(&draft)))
}

pub fn of_draft(draft: &Draft) -> Preview {
    let paths = draft.changes.iter().map(|change| change.name.clone()).collect();
    Preview { paths, diff: draft.diff(CONTEXT) }
}
