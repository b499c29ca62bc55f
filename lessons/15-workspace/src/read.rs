//! `read_file`: a page of a file, with line numbers.

use crate::{Workspace, endings, paths::resolve, text::read_text};
use lesson_common::args::{PATH, optional_number, with_synonyms};
use lesson_common::paging::{Page, part};
use miniagent::{Result, Tool, Value, json, tool::text_arg};

pub struct ReadFile(pub Workspace);

impl Tool for ReadFile {
    fn spec(&self) -> Value {
        json!({"name": "read_file", "description": "Read a text, CSV or code file.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string", "description": "The file's name"},
                "offset": {"type": "integer", "description": "First line, from 1"},
                "limit": {"type": "integer", "description": "How many lines"},
                "column": {"type": "integer", "description": "To continue a cut line"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let args = with_synonyms(args, &[PATH, ("offset", &["start_line"])]);
        let name = text_arg(&args, "path")?;
        let first = optional_number(&args, "offset")?.unwrap_or(1).max(1);
        let column = optional_number(&args, "column")?.unwrap_or(0);

        let text = read_text(&resolve(&self.0.jail, &name)?, &name)?;
        if text.is_empty() {
            return Ok("(empty file)".to_string());
        }

        let mut page = Page::new(&args, self.0.cap)?;
        for (index, line) in endings::plain(&text).lines().enumerate() {
            let number = index + 1;
            let from = if number == first { column } else { 0 };
            page.push(&numbered(number, line, from, self.0.cap / 2));
        }
        page.finish()
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// At most `room` bytes of a line, starting `from` bytes in.
fn numbered(number: usize, line: &str, from: usize, room: usize) -> String {
    match part(line, from, room) {
        (shown, None) => format!("{number}| {shown}"),
        (shown, Some(next)) => {
            let advice = format!("For the rest of this line, use offset={number}, column={next}");
            format!("{number}| {shown}… [{advice}]")
        }
    }
}
