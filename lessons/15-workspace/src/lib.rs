//! The file tools of a working agent: find a file, read a page of it, and change a few lines.
//!
//! Read `edit.rs` first. [`add_tools`] adds all eight tools, and [`preview()`] says what a call
//! would change.

mod change;
mod draft;
mod edit;
mod endings;
mod file_io;
mod find;
mod grep;
mod patch;
mod paths;
mod preview;
mod read;
mod search;
mod text;
mod write;

pub use lesson_common::{args, paging::page};
pub use paths::resolve;
pub use preview::preview;

use miniagent::{Jail, Registry, executor::OUTPUT_CAP};

/// Adds `read_file`, `write_file`, `edit_file`, `apply_patch`, `list_dir`, `find_files`, `glob`
/// and `grep`. Their pages fit the registry's `output_cap`, so set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    let workspace = Workspace { jail: jail.clone(), cap };
    tools.add(read::ReadFile(workspace.clone()));
    tools.add(write::WriteFile(workspace.clone()));
    tools.add(edit::EditFile(workspace.clone()));
    tools.add(patch::ApplyPatch(workspace.clone()));
    tools.add(find::Find::InFolder(workspace.clone()));
    tools.add(find::Find::ByWords(workspace.clone()));
    tools.add(find::Find::ByGlob(workspace.clone()));
    tools.add(grep::Grep(workspace));
}

/// What every tool here holds.
#[derive(Clone)]
struct Workspace {
    jail: Jail,
    /// The most bytes of one result that the model sees.
    cap: usize,
}
