//! Three ways to ask what files there are. Each is the same walk with another filter.

use crate::args::{flag, optional_text};
use crate::{Entry, Workspace, page, walk};
use globset::GlobBuilder;
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};
use std::path::Path;

pub struct ListDir(pub Workspace);

impl Tool for ListDir {
    fn spec(&self) -> Value {
        json!({"name": "list_dir", "description": "List a folder, by default the workspace.",
            "parameters": {"type": "object", "properties": {
                "path": {"type": "string"},
                "recursive": {"type": "boolean"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let entries = walk(&self.0.jail, &start(args)?, flag(args, "recursive")?)?;
        show(&entries, args, self.0.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

pub struct FindFiles(pub Workspace);

impl Tool for FindFiles {
    fn spec(&self) -> Value {
        json!({"name": "find_files", "description": "Find files whose path has all these words.",
            "parameters": {"type": "object", "properties": {
                "query": {"type": "string"},
                "path": {"type": "string", "description": "Folder to search"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let query = optional_text(args, "query")?.unwrap_or_default().to_lowercase();
        // Models do send `*.csv` here, and what they mean is plain.
        if query.contains('*') {
            return show(&files(&self.0.jail, args, Some(query))?, args, self.0.cap);
        }
        let mut found = files(&self.0.jail, args, None)?;
        found.retain(|file| {
            let name = file.name.to_lowercase();
            query.split_whitespace().all(|word| name.contains(word))
        });
        show(&found, args, self.0.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

pub struct Glob(pub Workspace);

impl Tool for Glob {
    fn spec(&self) -> Value {
        json!({"name": "glob", "description": "Find files by a pattern: *.csv, src/**/*.rs",
            "parameters": {"type": "object", "required": ["pattern"], "properties": {
                "pattern": {"type": "string"},
                "path": {"type": "string", "description": "Folder to search"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let found = files(&self.0.jail, args, Some(text_arg(args, "pattern")?))?;
        show(&found, args, self.0.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// The files below the call's `path` that match `glob`, in any letter case. A glob with no `/` is
/// tried on the file's own name. One with a `/` may start from `path` or from the workspace.
pub fn files(jail: &Jail, args: &Value, glob: Option<String>) -> Result<Vec<Entry>> {
    let start = start(args)?;
    let mut files = walk(jail, &start, true)?;
    files.retain(|entry| !entry.is_dir);
    let Some(glob) = glob else { return Ok(files) };
    if glob.starts_with('/') || glob.starts_with("../") {
        return Err(format!("{glob:?} starts outside the workspace. Use a relative pattern").into());
    }
    let whole_path = if glob.contains('/') { glob } else { format!("**/{glob}") };
    let mut builder = GlobBuilder::new(whole_path.trim_start_matches("./"));
    let matcher = builder.literal_separator(true).case_insensitive(true).build()?.compile_matcher();
    let folder = jail.resolve(&start)?.canonicalize()?;
    files.retain(|file| {
        let from_start = file.path.strip_prefix(&folder).unwrap_or(Path::new(""));
        matcher.is_match(&file.name) || matcher.is_match(from_start)
    });
    Ok(files)
}

fn start(args: &Value) -> Result<String> {
    Ok(optional_text(args, "path")?.unwrap_or(".".to_string()))
}

fn show(entries: &[Entry], args: &Value, cap: usize) -> Result<String> {
    if entries.is_empty() {
        return Ok("No files. Dot-files, links and ignored files are left out.".to_string());
    }
    let line = |entry: &Entry| format!("{}{}", entry.name, if entry.is_dir { "/" } else { "" });
    page(entries.iter().map(line), args, cap)
}
