//! `read_file`: a page of a file, with line numbers.

use crate::{Workspace, args::optional_number, page};
use miniagent::{Result, Tool, Value, json, tool::text_arg};
use std::{fs, path::Path};

/// Files are read whole, and this is over a thousand pages.
pub const MAX_FILE_BYTES: u64 = 10_000_000;

pub struct ReadFile(pub Workspace);

impl Tool for ReadFile {
    fn spec(&self) -> Value {
        json!({"name": "read_file", "description": "Read a text file, with line numbers.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string", "description": "Relative to the workspace"},
                "offset": {"type": "integer", "description": "First line, from 1"},
                "limit": {"type": "integer", "description": "How many lines"},
                "column": {"type": "integer", "description": "To go on with a cut line"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let name = text_arg(args, "path")?;
        let text = read_exactly(&self.0.jail.resolve(&name)?, &name)?;
        let text = if has_cr_endings(text.as_bytes()) { text.replace('\r', "\n") } else { text };
        let text = text.trim_start_matches('\u{feff}');
        if text.is_empty() {
            return Ok("(empty file)".to_string());
        }
        let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
        let column = optional_number(args, "column")?.unwrap_or(0);
        let lines = (1..).zip(text.lines()).map(|(number, line)| {
            let from = if number == first { column } else { 0 };
            numbered(number, line, from, self.0.cap / 2)
        });
        page(lines, args, self.0.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// Old Mac programs, and one of Excel's CSV formats, end each line with a bare `\r`.
pub fn has_cr_endings(text: &[u8]) -> bool {
    !text.contains(&b'\n') && text.contains(&b'\r')
}

/// At most `room` bytes of a line, starting `from` bytes in.
fn numbered(number: usize, line: &str, from: usize, room: usize) -> String {
    let start = line.floor_char_boundary(from);
    let end = line.floor_char_boundary(start + room);
    let mut shown = format!("{number}| {}", &line[start..end]);
    if end < line.len() {
        shown += &format!("… [For the rest of this line, use offset={number}, column={end}]");
    }
    shown
}

/// The file's text. Unlike the core's `read_text` it keeps a byte order mark, which an edit must
/// write back.
pub fn read_exactly(path: &Path, name: &str) -> Result<String> {
    let cannot = |error| format!("cannot read {name:?}: {error}. Look for it with find_files");
    let about = fs::metadata(path).map_err(cannot)?;
    if !about.is_file() {
        return Err(format!("{name:?} is not a plain file. For a folder, use list_dir").into());
    }
    if about.len() > MAX_FILE_BYTES {
        return Err(format!("{name:?} is too large: over {MAX_FILE_BYTES} bytes").into());
    }
    match String::from_utf8(fs::read(path).map_err(cannot)?) {
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(format!("{name:?} is binary, or text that was not saved as UTF-8").into()),
    }
}
