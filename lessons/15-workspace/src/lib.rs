//! The file tools of a working agent: find a file, read a page of it, and change a few lines.
//!
//! [`add_tools`] adds all eight. Other tools can build on the same pieces: [`walk()`] lists a
//! folder, [`page()`] cuts a long result into pages, and [`args`] reads optional arguments.

pub mod args;
mod draft;
mod edit;
mod find;
mod grep;
mod page;
mod patch;
mod read;
mod replace;
mod walk;

pub use page::page;
pub use walk::{Entry, walk};

use miniagent::{Jail, Registry, executor::OUTPUT_CAP};

/// Adds `read_file`, `write_file`, `edit_file`, `apply_patch`, `list_dir`, `find_files`, `glob`
/// and `grep`. Their pages fit the registry's `output_cap`, so set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    let workspace = Workspace { jail: jail.clone(), cap };
    tools.add(read::ReadFile(workspace.clone()));
    tools.add(edit::WriteFile(workspace.clone()));
    tools.add(edit::EditFile(workspace.clone()));
    tools.add(patch::ApplyPatch(workspace.clone()));
    tools.add(find::ListDir(workspace.clone()));
    tools.add(find::FindFiles(workspace.clone()));
    tools.add(find::Glob(workspace.clone()));
    tools.add(grep::Grep(workspace));
}

/// What every tool here holds.
#[derive(Clone)]
struct Workspace {
    jail: Jail,
    /// The most bytes of one result that the model sees.
    cap: usize,
}
