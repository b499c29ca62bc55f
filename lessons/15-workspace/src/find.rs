//! Three ways to ask what files there are. Each is the same walk with another filter.

use crate::paths::walk_project;
use crate::{Workspace, page, paths::resolve};
use globset::GlobBuilder;
use lesson_common::args::{Synonyms, flag, optional_text, with_synonyms};
use lesson_common::walk::Entry;
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};

pub const FOLDER: Synonyms = ("path", &["directory", "dir", "folder"]);
pub const PATTERN: Synonyms = ("pattern", &["query", "regex"]);

pub enum Find {
    InFolder(Workspace),
    ByWords(Workspace),
    ByGlob(Workspace),
}

impl Tool for Find {
    fn spec(&self) -> Value {
        match self {
            Find::InFolder(_) => json!({"name": "list_dir",
                "description": "List the files in a folder, by default the workspace.",
                "parameters": {"type": "object", "properties": {
                    "path": {"type": "string"},
                    "recursive": {"type": "boolean"},
                    "offset": {"type": "integer"}}}}),
            Find::ByWords(_) => json!({"name": "find_files",
                "description": "Find files whose path has all these words.",
                "parameters": {"type": "object", "properties": {
                    "query": {"type": "string"},
                    "path": {"type": "string", "description": "Folder to search"},
                    "offset": {"type": "integer"}}}}),
            Find::ByGlob(_) => json!({"name": "glob",
                "description": "Find files by a name pattern with * or **.",
                "parameters": {"type": "object", "required": ["pattern"], "properties": {
                    "pattern": {"type": "string"},
                    "path": {"type": "string", "description": "Folder to search"},
                    "offset": {"type": "integer"}}}}),
        }
    }

    fn call(&self, args: &Value) -> Result<String> {
        let (Find::InFolder(workspace) | Find::ByWords(workspace) | Find::ByGlob(workspace)) = self;
        let jail = &workspace.jail;
        let args = with_synonyms(args, &[FOLDER, PATTERN, ("query", &["pattern", "name"])]);
        let start = optional_text(&args, "path")?.unwrap_or_default();

        let found = match self {
            Find::InFolder(_) => walk_project(jail, &start, flag(&args, "recursive")?)?,
            Find::ByWords(_) => by_words(jail, &start, optional_text(&args, "query")?)?,
            Find::ByGlob(_) => by_glob(jail, &start, Some(text_arg(&args, "pattern")?))?,
        };
        if found.is_empty() {
            return Ok("No files. Secrets, links and ignored files are left out.".to_string());
        }

        let line = |entry: &Entry| format!("{}{}", entry.name, if entry.is_dir { "/" } else { "" });
        page(found.iter().map(line), &args, workspace.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn by_words(jail: &Jail, start: &str, query: Option<String>) -> Result<Vec<Entry>> {
    let query = query.unwrap_or_default().to_lowercase();
    // Models do send `*.csv` here, and what they mean is clear.
    if query.contains('*') {
        return by_glob(jail, start, Some(query));
    }

    let mut files = by_glob(jail, start, None)?;
    for word in query.split_whitespace() {
        files.retain(|file| file.name.to_lowercase().contains(word));
    }
    Ok(files)
}

/// The files below `start` that match `glob`, in any letter case. A glob with no `/` is tried on
/// the file's own name. One with a `/` may count from `start` or from the workspace.
pub fn by_glob(jail: &Jail, start: &str, glob: Option<String>) -> Result<Vec<Entry>> {
    let mut files = walk_project(jail, start, true)?;
    files.retain(|entry| !entry.is_dir);

    let Some(glob) = glob else { return Ok(files) };
    if glob.starts_with('/') || glob.starts_with("../") {
        return Err(format!("{glob:?} starts outside the workspace. Use a relative pattern").into());
    }
    let whole_path = if glob.contains('/') { glob } else { format!("**/{glob}") };
    let mut builder = GlobBuilder::new(whole_path.trim_start_matches("./"));
    builder.literal_separator(true).case_insensitive(true);
    let glob = builder.build().map_err(|error| format!("{error}. Use a simpler pattern"))?;
    let matcher = glob.compile_matcher();

    let folder = resolve(jail, start)?;
    files.retain(|file| {
        let from_start = file.path.strip_prefix(&folder).unwrap_or(&file.path);
        matcher.is_match(&file.name) || matcher.is_match(from_start)
    });
    Ok(files)
}
