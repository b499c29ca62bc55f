//! `write_file`: make a file, or replace all of its text.

use crate::draft::{Draft, take_turn};
use crate::{Workspace, endings, text::BOM};
use lesson_common::args::{PATH, Synonyms, with_synonyms};
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};

const CONTENT: Synonyms = ("content", &["contents", "text", "file_text", "data"]);

pub struct WriteFile(pub Workspace);

impl Tool for WriteFile {
    fn spec(&self) -> Value {
        json!({"name": "write_file", "description": "Create a text file, or replace all its text.",
            "parameters": {"type": "object", "required": ["path", "content"], "properties": {
                "path": {"type": "string", "description": "The file's name"},
                "content": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let _turn = take_turn();
        let draft = plan(&self.0.jail, args)?;
        draft.save()?;

        let change = &draft.changes[0];
        let bytes = change.after.as_deref().unwrap_or_default().len();
        Ok(format!("Wrote {bytes} bytes to {}", change.name))
    }
}

pub fn plan(jail: &Jail, args: &Value) -> Result<Draft> {
    let args = with_synonyms(args, &[PATH, CONTENT]);
    let name = text_arg(&args, "path")?;
    let mut content = text_arg(&args, "content")?;

    // The model cannot see the old file's line endings or byte order mark, so we keep them.
    let mut draft = Draft::new(jail);
    let old = draft.read(&name).unwrap_or_default();
    if !content.contains('\r') {
        content = content.replace('\n', endings::usual(&old));
    }
    if old.starts_with(BOM) && !content.starts_with(BOM) {
        content.insert(0, BOM);
    }

    draft.write(&name, content)?;
    Ok(draft)
}
