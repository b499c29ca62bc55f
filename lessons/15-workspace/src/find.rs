//! Three ways to ask what files there are. Each is the same walk with another filter.

use crate::workspace::Workspace;
use globset::GlobBuilder;
use lesson_common::args::{flag, optional_text};
use lesson_common::paging::page;
use lesson_common::walk::{Entry, left_out, walk};
use miniagent::{Result, Value, executor::clip, json, tool::text_arg};
use unicode_normalization::UnicodeNormalization;

/// Bytes set aside for the notes about what was left out.
pub const ROOM_FOR_NOTES: usize = 800;

pub fn find_files_spec() -> Value {
    json!({"name": "find_files", "description": "Find files whose path has all these words.",
        "parameters": {"type": "object", "properties": {
            "query": {"type": "string"},
            "path": {"type": "string", "description": "Folder to search"},
            "offset": {"type": "integer"}}}})
}

pub fn glob_spec() -> Value {
    json!({"name": "glob", "description": "Find files by a name pattern with * or **.",
        "parameters": {"type": "object", "required": ["pattern"], "properties": {
            "pattern": {"type": "string"},
            "path": {"type": "string", "description": "Folder to search"},
            "offset": {"type": "integer"}}}})
}

pub fn list_dir(workspace: &Workspace, args: &Value) -> Result<String> {
    if !flag(args, "recursive")? {
        return workspace.core.find("list_dir")?.call(args);
    }
    Search::new(workspace, args)?.show(workspace, args)
}

pub fn glob(workspace: &Workspace, args: &Value) -> Result<String> {
    Search::new(workspace, args)?.only(&text_arg(args, "pattern")?)?.show(workspace, args)
}

pub fn find_files(workspace: &Workspace, args: &Value) -> Result<String> {
    // Models do send `*.csv` here, and what they mean is clear.
    let query = comparable(&optional_text(args, "query")?.unwrap_or_default());
    let (pattern, words) = if query.contains('*') { (&*query, "") } else { ("*", &*query) };

    let mut search = Search::new(workspace, args)?.only(pattern)?;
    for word in words.split_whitespace() {
        search.found.retain(|file| comparable(&file.name).contains(word));
    }
    search.show(workspace, args)
}

/// All that is below the call's `path`.
pub struct Search {
    pub found: Vec<Entry>,
    /// Silence would tell the model that what we did not look at holds nothing.
    pub left_out: Vec<String>,
    start: String,
}

impl Search {
    pub fn new(workspace: &Workspace, args: &Value) -> Result<Search> {
        let jail = &workspace.jail;
        let start = jail.resolve(&optional_text(args, "path")?.unwrap_or_default())?;
        let found = walk(jail, &jail.name_of(&start))?;
        Ok(Search { left_out: left_out(jail, &start, &found), found, start: jail.name_of(&start) })
    }

    /// Keeps the files that match `glob`, in any letter case. A glob with no `/` is tried on the
    /// file's own name. One with a `/` may count from `path` or from the workspace.
    pub fn only(mut self, glob: &str) -> Result<Search> {
        if glob.starts_with('/') || glob.starts_with("../") {
            return Err(format!("{glob:?} starts outside the workspace. Make it relative").into());
        }
        let glob = comparable(&if glob.contains('/') { glob.into() } else { format!("**/{glob}") });
        let glob = GlobBuilder::new(glob.trim_start_matches("./")).literal_separator(true).build();
        let matcher = glob?.compile_matcher();

        self.found.retain(|entry| {
            let from_start = entry.name.strip_prefix(&self.start).unwrap_or(&entry.name);
            let names = [&entry.name, from_start.trim_start_matches('/')];
            !entry.is_dir && names.iter().any(|name| matcher.is_match(comparable(name)))
        });
        Ok(self)
    }

    fn show(&self, workspace: &Workspace, args: &Value) -> Result<String> {
        let line = |entry: &Entry| format!("{}{}", entry.name, if entry.is_dir { "/" } else { "" });
        let room = workspace.cap.saturating_sub(ROOM_FOR_NOTES);
        let names = page(self.found.iter().map(line), args, room)?;
        let names = if names.is_empty() { "No files.".to_string() } else { names };
        Ok(names + &note("Not searched", &self.left_out))
    }
}

/// A last line that names these files, if there are any.
pub fn note(label: &str, names: &[String]) -> String {
    match names.len() {
        0 => String::new(),
        count => format!("\n[{label} ({count}): {}]", clip(&names.join(", "), 250)),
    }
}

/// In lower case, and with each accent joined to its letter.
fn comparable(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
