//! `apply_patch`: several edits, in several files, that all happen or all don't.

use crate::args::{flag, optional_text};
use crate::draft::{Draft, check_size, take_turn};
use crate::{Workspace, replace::replace};
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};

const ACTIONS: [&str; 3] = ["add", "replace", "delete"];
/// Every file in a patch is held in memory, before and after.
const MAX_EDITS: usize = 200;

pub struct ApplyPatch(pub Workspace);

impl Tool for ApplyPatch {
    fn spec(&self) -> Value {
        let edit = json!({"type": "object", "required": ["path", "action"], "properties": {
            "path": {"type": "string"},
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
        let edits = args["edits"].as_array().filter(|list| (1..=MAX_EDITS).contains(&list.len()));
        let edits = edits.ok_or(format!("give `edits` as a list of 1 to {MAX_EDITS} objects"))?;
        let _turn = take_turn();
        let mut draft = Draft::default();
        for (number, edit) in (1..).zip(edits) {
            let refuse = |error| format!("nothing was changed. Edit {number}: {error}");
            apply(&mut draft, &self.0.jail, edit).map_err(refuse)?;
        }
        if dry_run {
            return Ok(format!("Dry run: nothing was changed.\n{}", draft.diff(self.0.cap)));
        }
        draft.save()?;
        Ok(draft.diff(self.0.cap))
    }

    fn only_reads(&self, args: &Value) -> bool {
        flag(args, "dry_run").unwrap_or(false)
    }
}

fn apply(draft: &mut Draft, jail: &Jail, edit: &Value) -> Result<()> {
    let name = text_arg(edit, "path")?;
    let action = text_arg(edit, "action")?;
    let old = optional_text(edit, "old_text")?;
    // A quote in the wrong argument would otherwise delete the whole file.
    if action == "delete" && optional_text(edit, "new_text")?.is_some() {
        return Err("delete takes no `new_text`. Quote what to remove in `old_text`".into());
    }
    let file = draft.file(jail, &name)?;
    *file = match (action.as_str(), file.as_deref(), old) {
        ("add", None, _) => Some(text_arg(edit, "new_text")?),
        ("add", Some(_), _) => return Err(format!("{name:?} already exists. Use replace").into()),
        ("replace" | "delete", None, _) => return Err(format!("there is no file {name:?}").into()),
        ("replace", Some(text), old) => {
            Some(replace(text, &old.unwrap_or_default(), &text_arg(edit, "new_text")?, false)?)
        }
        ("delete", Some(text), Some(old)) => Some(replace(text, &old, "", false)?),
        // The draft is of the file that the link leads to, and that is not the one to delete.
        ("delete", Some(_), None) if jail.resolve(&name)?.is_symlink() => {
            return Err(format!("{name:?} is a link, and a patch deletes only files").into());
        }
        ("delete", Some(_), None) => None,
        _ => return Err(format!("`action` is {action:?}. Use one of {ACTIONS:?}").into()),
    };
    check_size(file.as_deref().unwrap_or_default())
}
