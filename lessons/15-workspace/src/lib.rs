//! The core's file tools, with what work on a project needs: search, line numbers and diffs.
//!
//! Read `edit.rs` first. [`add_tools`] adds the tools, and [`preview()`] says what a call would
//! change.

mod diff;
mod draft;
mod edit;
mod find;
mod grep;
mod patch;
mod policy;
mod preview;
mod read;
mod workspace;
mod write;

pub use policy::project_jail;
pub use preview::{changed_paths, preview};

use miniagent::{Jail, Registry};
use workspace::Workspace;

/// Adds the core's file tools, extends four of them, and adds `apply_patch`, `find_files`, `glob`
/// and `grep`. Their pages fit the registry's `output_cap`, so set that first. If
/// `read_document` is already there, `read_file` points to it for a document.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let workspace = Workspace::new(project_jail(jail), tools);
    tools.by_name.extend(workspace.core.by_name.clone());

    tools.add(workspace.extend("read_file", &[("limit", "integer")], read::read_file));
    tools.add(workspace.extend("write_file", &[], write::write_file));
    tools.add(workspace.extend("edit_file", &[("replace_all", "boolean")], edit::edit_file));
    tools.add(workspace.extend("list_dir", &[("recursive", "boolean")], find::list_dir));

    tools.add(workspace.tool(patch::spec(), patch::apply_patch));
    tools.add(workspace.tool(find::find_files_spec(), find::find_files));
    tools.add(workspace.tool(find::glob_spec(), find::glob));
    tools.add(workspace.tool(grep::spec(), grep::grep));
}
