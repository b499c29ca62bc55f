//! `apply_patch`: several edits, in several files, that all happen or all don't.

use crate::Workspace;
use crate::draft::{Draft, take_turn};
use crate::edit::{NEW_TEXT, OLD_TEXT, replace};
use lesson_common::args::{PATH, flag, optional_text, with_synonyms};
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};

const ACTIONS: [&str; 3] = ["add", "replace", "delete"];
/// Every file in a patch is held in memory, before and after.
const MAX_EDITS: usize = 200;

pub struct ApplyPatch(pub Workspace);

impl Tool for ApplyPatch {
    fn spec(&self) -> Value {
        let edit = json!({"type": "object", "required": ["path", "action"], "properties": {
            "path": {"type": "string", "description": "The file's name"},
            "action": {"type": "string", "enum": ACTIONS},
            "old_text": {"type": "string"},
            "new_text": {"type": "string"}}});
        json!({"name": "apply_patch",
            "description": "Edit several files, all or nothing. add makes a file of new_text; \
                replace swaps old_text for new_text; \
                delete removes old_text, or with none the file.",
            "parameters": {"type": "object", "required": ["edits"], "properties": {
                "edits": {"type": "array", "items": edit},
                "dry_run": {"type": "boolean", "description": "Only show the diff"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let dry_run = flag(args, "dry_run")?;
        let _turn = take_turn();
        let draft = plan(&self.0.jail, args)?;
        if dry_run {
            return Ok(format!("Dry run: nothing was changed.\n{}", draft.short_diff(self.0.cap)));
        }
        draft.save()?;
        Ok(draft.short_diff(self.0.cap))
    }

    fn only_reads(&self, args: &Value) -> bool {
        flag(args, "dry_run").unwrap_or(false)
    }
}

pub fn plan(jail: &Jail, args: &Value) -> Result<Draft> {
    let edits = match args["edits"].as_array() {
        Some(edits) if (1..=MAX_EDITS).contains(&edits.len()) => edits,
        _ => return Err(format!("give `edits` as a list of 1 to {MAX_EDITS} objects").into()),
    };

    let mut draft = Draft::new(jail);
    for (index, edit) in edits.iter().enumerate() {
        if let Err(error) = apply(&mut draft, jail, edit) {
            return Err(format!("nothing was changed. Edit {}: {error}", index + 1).into());
        }
    }
    Ok(draft)
}

fn apply(draft: &mut Draft, jail: &Jail, edit: &Value) -> Result<()> {
    let edit = with_synonyms(edit, &[PATH, OLD_TEXT, NEW_TEXT, ("new_text", &["content", "text"])]);
    let name = text_arg(&edit, "path")?;
    let action = text_arg(&edit, "action")?;
    let old = optional_text(&edit, "old_text")?.unwrap_or_default();
    let exists = draft.has(&name)?;

    match action.as_str() {
        "add" if exists => Err(format!("{name:?} already exists. Use replace").into()),
        "add" => draft.write(&name, text_arg(&edit, "new_text")?),
        "replace" | "delete" if !exists => {
            Err(format!("there is no file {name:?}. Use list_dir to see what there is").into())
        }
        "replace" => {
            let new = text_arg(&edit, "new_text")?;
            draft.write(&name, replace(&draft.read(&name)?, &old, &new, false)?)
        }
        // A quote in the wrong argument would otherwise delete the whole file.
        "delete" if optional_text(&edit, "new_text")?.is_some() => {
            Err("delete takes no `new_text`. Quote what to remove in `old_text`".into())
        }
        "delete" if !old.is_empty() => {
            draft.write(&name, replace(&draft.read(&name)?, &old, "", false)?)
        }
        // The draft follows links, and the file behind a link is not the one to delete.
        "delete" if jail.root.join(&name).is_symlink() => {
            Err(format!("{name:?} is a link, and a patch deletes only files. Tell the user").into())
        }
        "delete" => draft.delete(&name),
        _ => Err(format!("`action` is {action:?}. Use one of {ACTIONS:?}").into()),
    }
}
