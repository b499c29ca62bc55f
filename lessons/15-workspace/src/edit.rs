//! `write_file` and `edit_file`: change one file.

use crate::draft::{Draft, check_size, take_turn};
use crate::{Workspace, args::flag, replace::replace};
use miniagent::{Result, Tool, Value, files, json, tool::text_arg};

pub struct WriteFile(pub Workspace);

impl Tool for WriteFile {
    fn spec(&self) -> Value {
        json!({"name": "write_file", "description": "Make a text file, or replace all of one.",
            "parameters": {"type": "object", "required": ["path", "content"], "properties": {
                "path": {"type": "string"},
                "content": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let name = text_arg(args, "path")?;
        let content = text_arg(args, "content")?;
        check_size(&content)?;
        let done = format!("Wrote {} bytes to {name}", content.len());
        let _turn = take_turn();
        let path = self.0.jail.resolve(&name)?;
        if path.exists() {
            let cannot = |error| format!("cannot write {name:?}: {error}");
            files::replace(&path, &content).map_err(cannot)?;
        } else {
            // If this fails, the draft takes away the folders that were made for it.
            let mut draft = Draft::default();
            *draft.file(&self.0.jail, &name)? = Some(content);
            draft.save()?;
        }
        Ok(done)
    }
}

pub struct EditFile(pub Workspace);

impl Tool for EditFile {
    fn spec(&self) -> Value {
        json!({"name": "edit_file",
            "description": "Replace old_text, which must match exactly once unless replace_all.",
            "parameters": {"type": "object", "required": ["path", "old_text", "new_text"],
                "properties": {
                    "path": {"type": "string"},
                    "old_text": {"type": "string"},
                    "new_text": {"type": "string"},
                    "replace_all": {"type": "boolean"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let name = text_arg(args, "path")?;
        let (old, new) = (text_arg(args, "old_text")?, text_arg(args, "new_text")?);
        let _turn = take_turn();
        let mut draft = Draft::default();
        let Some(text) = draft.file(&self.0.jail, &name)? else {
            return Err(format!("there is no file {name:?}. To make it, use write_file").into());
        };
        *text = replace(text, &old, &new, flag(args, "replace_all")?)?;
        draft.save()?;
        Ok(draft.diff(self.0.cap))
    }
}
