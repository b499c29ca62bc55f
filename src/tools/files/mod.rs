//! The file tools. Each does one thing, because a model chooses better among small
//! tools than among the actions of one large tool. Every path goes through the jail.

// `read` looks at the disk, `rewrite` works out a new text, and `change` saves it.
// `copies` keeps whatever a change would destroy.
pub mod change;
pub mod copies;
pub mod read;
pub mod rewrite;

use crate::{Jail, Registry, Result, Tool, Value, executor::clip, json, tool::text_arg};
use std::{fs, io, io::ErrorKind::NotFound, path::Path};

/// A tool's name, the arguments that it needs, and its description.
type Row = (&'static str, &'static [&'static str], &'static str);

/// The names are those that a small model used best in lesson 12's evals.
/// The descriptions have no examples, because small models copy examples.
const TOOLS: [Row; 8] = [
    ("read_file", &["path"], "Read a file (txt, csv, md or other text) and return its content."),
    ("list_dir", &["path"], "List the names of the files in a folder."),
    ("write_file", &["path", "content"], WRITE),
    ("edit_file", &["path", "old_text", "new_text"], EDIT),
    ("append_file", &["path", "line"], "Add a line to the end of an existing file."),
    ("rename_file", &["source", "destination"], "Rename or move a file."),
    ("delete_file", &["path"], "Delete a file, only when the user asks for that."),
    ("mkdir", &["path"], "Make an empty folder."),
];
const WRITE: &str =
    "Create a file, or overwrite it. To save a result, calculate it first and write its value.";
const EDIT: &str = "Change part of a file: replace old_text with new_text. Read the file first.";
const IS_FOLDER: &str = "This is a folder, not a file. Call read_file for each of these:";

/// Adds all eight tools. They can reach only what `jail` allows.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    for (name, required, description) in TOOLS {
        tools.add(FileTool { name, required, description, jail: jail.clone() });
    }
}

/// One row of the table, and the jail.
struct FileTool {
    name: &'static str,
    required: &'static [&'static str],
    description: &'static str,
    jail: Jail,
}

impl Tool for FileTool {
    /// Builds the JSON Schema from the row. Every required argument is a text.
    fn spec(&self) -> Value {
        let mut properties = json!({});
        for argument in self.required {
            properties[argument] = json!({"type": "string"});
        }
        // Without these words, a small model tends to start the path with a slash.
        if self.required[0] == "path" && self.name.ends_with("_file") {
            properties["path"]["description"] = json!("The file's name");
        }

        // A long text comes in pages. A page's last line tells the model how to use these.
        if self.name == "read_file" || self.name == "list_dir" {
            properties["offset"] = json!({"type": "integer"});
        }
        if self.name == "read_file" {
            properties["column"] = json!({"type": "integer"});
        }
        let schema = json!({"type": "object", "properties": properties, "required": self.required});
        json!({"name": self.name, "description": self.description, "parameters": schema})
    }

    fn call(&self, args: &Value) -> Result<String> {
        // The first argument is always a path. A listing with none is of the workspace.
        let name = match text_arg(args, self.required[0]) {
            Err(_) if self.name == "list_dir" => ".".to_string(),
            name => name?,
        };
        let path = self.jail.resolve(&name)?;

        match self.run(&path, args) {
            // What was read goes back as it is. A report about a change names its file,
            // because one reply may change several.
            Ok(text) if self.only_reads(args) => Ok(text),
            Ok(text) => Ok(format!("{name}: {text}")),
            // After a wrong name, the model needs the right ones.
            Err(error) if error.downcast_ref().map(io::Error::kind) == Some(NotFound) => {
                let names = names_near(&self.jail, &path);
                Err(format!("{name} does not exist. These do: {names}").into())
            }
            Err(error) => Err(format!("{name}: {error}").into()),
        }
    }

    /// Lesson 4 runs such calls side by side, and lesson 7 does not ask the user about them.
    fn only_reads(&self, _args: &Value) -> bool {
        self.name == "read_file" || self.name == "list_dir"
    }
}

impl FileTool {
    /// `path` has passed the jail. Each arm is one tool.
    fn run(&self, path: &Path, args: &Value) -> Result<String> {
        let jail = &self.jail;
        match self.name {
            // A model that reads a folder needs the names in it, and then the files.
            "read_file" if path.is_dir() => {
                Ok(format!("{IS_FOLDER}\n{}", clip(&read::names(jail, path)?.join("\n"), 1000)))
            }
            "read_file" => read::page(&read::text(path)?, args),
            "list_dir" => read::page(&read::names(jail, path)?.join("\n"), args),
            "write_file" if !path.exists() => change::create(path, &rewrite::written("", args)?),
            "write_file" => change::update(jail, path, |old| rewrite::written(old, args)),
            "edit_file" => change::update(jail, path, |old| rewrite::edited(old, args)),
            "append_file" => change::update(jail, path, |old| rewrite::appended(old, args)),
            "rename_file" => change::rename(jail, path, &text_arg(args, "destination")?),
            "delete_file" => change::delete(jail, path),
            // The last one is `mkdir`.
            _ => Ok(fs::create_dir_all(path).map(|()| "the folder is ready".to_string())?),
        }
    }
}

/// What the nearest folder holds.
fn names_near(jail: &Jail, path: &Path) -> String {
    // `ancestors` gives `a/b/c`, then `a/b`, then `a`.
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&jail.root);
    let names = read::names(jail, folder).unwrap_or_default().join(", ");

    // macOS may store `é` as an `e` and an accent. `escape_debug` shows such a difference.
    let shown: String = names.chars().flat_map(char::escape_debug).collect();
    if shown.is_empty() { "(nothing)".to_string() } else { clip(&shown, 500) }
}
