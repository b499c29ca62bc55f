//! `file_io` as six narrow tools. A small model does much better with these:
//! each has a name that says what it does, and needs every one of its arguments.

use crate::support::{results_first::ResultsFirst, synonyms::corrected};
use crate::tool::text_arg;
use crate::tools::file_io::FileIo;
use crate::{Agent, Jail, Registry, Result, Tool, Value, files, json};

/// The action of `file_io`, and the name, description and arguments of its tool.
type Row = (&'static str, &'static str, &'static str, &'static [&'static str]);

const TOOLS: [Row; 6] = [
    ("read", "read_file", READ, &["filename"]),
    ("write", "write_file", WRITE, &["filename", "text"]),
    ("append", "append_file", APPEND, &["filename", "text"]),
    ("list", "list_folder", "List the names of the files in a folder.", &["folder"]),
    ("move", "rename_file", "Rename or move a file.", &["filename", "new_name"]),
    ("delete", "delete_file", DELETE, &["filename"]),
];
const READ: &str = "Read a file (txt, csv, md or other text) and return its content.";
const WRITE: &str =
    "Create a file, or overwrite it. To save a result, calculate it first and write its value.";
const DELETE: &str = "Delete a file, only when the user asks for that.";
const APPEND: &str = "Add a line to the end of an existing file.";

/// Gives `agent` the narrow tools, and the executor that goes with them.
pub fn attach(agent: &mut Agent, jail: &Jail) {
    offer(&mut agent.tools, jail);
    agent.executor = Box::new(ResultsFirst);
}

/// Offers the narrow tools in place of `file_io`. A call to `file_io` still runs.
pub fn offer(tools: &mut Registry, jail: &Jail) {
    tools.hide("file_io");
    for row in TOOLS {
        tools.add(NarrowTool { row, file_io: FileIo(jail.clone()) });
    }
}

/// Whether `name` is one of the narrow tools.
pub fn includes(name: &str) -> bool {
    TOOLS.iter().any(|(_, tool_name, _, _)| *tool_name == name)
}

struct NarrowTool {
    row: Row,
    file_io: FileIo,
}

impl Tool for NarrowTool {
    fn spec(&self) -> Value {
        let (action, name, description, required) = self.row;
        let mut properties = json!({});
        for argument in required {
            properties[argument] = json!({"type": "string"});
        }
        if action == "read" {
            properties["start_byte"] = json!({"type": "integer"});
        }
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        json!({"name": name, "description": description, "parameters": parameters})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let (action, _, _, required) = self.row;
        let mut args = corrected(args, &self.spec());

        // Check here, so that an error names this tool's own argument.
        for argument in required {
            if action != "list" {
                text_arg(&args, argument)?;
            }
        }
        if action == "append" {
            args["text"] = json!(self.as_new_line(&args)?);
        }
        args["action"] = json!(action);
        let result = self.file_io.call(&args)?;

        match args["folder"].as_str() {
            Some(folder) if action == "list" => Ok(as_paths(folder, &result)),
            _ => Ok(result),
        }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        self.file_io.only_reads(&json!({"action": self.row.0}))
    }
}

impl NarrowTool {
    /// Models leave out line breaks, which would join their line to the one before.
    fn as_new_line(&self, args: &Value) -> Result<String> {
        let path = self.file_io.0.resolve(&text_arg(args, "filename")?)?;
        let old = files::read_text(&path, files::LARGEST_FILE).unwrap_or_default();
        let start = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        let text = text_arg(args, "text")?;
        Ok(format!("{start}{}\n", text.trim_matches(['\r', '\n'])))
    }
}

/// A model passes a listed name to the next tool as it is. So the name must be a whole path.
fn as_paths(folder: &str, listing: &str) -> String {
    let folder = folder.trim_end_matches('/');
    if folder.is_empty() || folder == "." || listing == "(empty folder)" {
        return listing.to_string();
    }
    let paths: Vec<String> = listing.lines().map(|name| format!("{folder}/{name}")).collect();
    paths.join("\n")
}
