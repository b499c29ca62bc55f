//! What a call would change, found without running it. A person can then approve a diff, and is
//! not asked about a call that will be refused.

use crate::{edit, file_io, patch, write};
use lesson_common::args::flag;
use miniagent::{Jail, Result, ToolCall};

/// Unchanged lines around each change, as git shows them.
pub const CONTEXT: usize = 3;

/// A whole diff that names each file, for this lesson's tools and the core's `file_io`. A change
/// that has no diff, such as a move, is one line. An `Err` is why the tool will refuse the call.
/// `None` means another tool, or a call that changes no file.
///
/// The disk can change after the preview, so the tool checks everything again when it runs.
pub fn preview(jail: &Jail, call: &ToolCall) -> Result<Option<String>> {
    let draft = match call.function.name.as_str() {
        "write_file" => write::plan(jail, &call.arguments()?)?,
        "edit_file" => edit::plan(jail, &call.arguments()?)?,
        "apply_patch" if flag(&call.arguments()?, "dry_run")? => return Ok(None),
        "apply_patch" => patch::plan(jail, &call.arguments()?)?,
        "file_io" => return file_io::preview(jail, &call.arguments()?),
        _ => return Ok(None),
    };
    Ok(Some(draft.diff(CONTEXT)))
}
