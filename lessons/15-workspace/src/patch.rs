//! `apply_patch`: several edits, in several files, that all happen or all don't.

use crate::{diff, draft::Draft, edit::edited, workspace::Workspace};
use lesson_common::args::{flag, list, optional_text};
use miniagent::tool::{check_names, text_arg};
use miniagent::{Jail, Result, Value, json};

const ACTIONS: [&str; 3] = ["add", "replace", "delete"];
/// Every file in a patch is held in memory, before and after.
const MAX_EDITS: usize = 200;

pub fn spec() -> Value {
    json!({"name": "apply_patch",
        "description": "Edit several text files, all or nothing. add makes a file of new_text; \
            replace swaps old_text for new_text; \
            delete removes old_text, or with none the file.",
        "parameters": {"type": "object", "required": ["edits"], "properties": {
            "edits": {"type": "array", "items": one_edit()},
            "dry_run": {"type": "boolean", "description": "Only show the diff"}}}})
}

fn one_edit() -> Value {
    json!({"type": "object", "required": ["path", "action"], "properties": {
        "path": {"type": "string"},
        "action": {"type": "string", "enum": ACTIONS},
        "old_text": {"type": "string"},
        "new_text": {"type": "string"}}})
}

pub fn apply_patch(workspace: &Workspace, args: &Value) -> Result<String> {
    let draft = plan(&workspace.jail, args)?;
    let done = match flag(args, "dry_run")? {
        true => "Dry run: nothing was changed.\n".to_string(),
        false => draft.save()?,
    };
    Ok(diff::short(&(done + &draft.diff(1)), workspace.cap))
}

pub fn plan<'a>(jail: &'a Jail, args: &Value) -> Result<Draft<'a>> {
    let edits = list(args, "edits")?;
    if edits.is_empty() || edits.len() > MAX_EDITS {
        return Err(format!("give `edits` as a list of 1 to {MAX_EDITS} objects").into());
    }

    let mut draft = Draft::new(jail);
    for (index, edit) in edits.into_iter().enumerate() {
        if let Err(error) = apply(&mut draft, jail, edit) {
            return Err(format!("nothing was changed. Edit {}: {error}", index + 1).into());
        }
    }
    Ok(draft)
}

fn apply(draft: &mut Draft, jail: &Jail, mut edit: Value) -> Result<()> {
    // A quote under a wrong name, or in the wrong argument, would delete the whole file.
    check_names(&edit, &json!({"parameters": one_edit()}))?;
    let name = text_arg(&edit, "path")?;
    let action = text_arg(&edit, "action")?;
    if action == "delete" && optional_text(&edit, "new_text")?.is_some() {
        return Err("delete takes no `new_text`. Quote what to remove in `old_text`".into());
    }

    let file = draft.open(&name)?;
    file.after = match (action.as_str(), &file.after) {
        ("add", Some(_)) => return Err(format!("{name:?} already exists. Use replace").into()),
        ("add", None) => Some(text_arg(&edit, "new_text")?),
        ("replace" | "delete", None) => return Err(format!("there is no file {name:?}").into()),
        ("replace", Some(text)) => Some(edited(text, &edit)?),
        ("delete", Some(text)) if optional_text(&edit, "old_text")?.is_some() => {
            edit["new_text"] = json!("");
            Some(edited(text, &edit)?)
        }
        // The draft follows links, and the file behind a link is not the one to delete.
        ("delete", _) if jail.resolve(&name)?.is_symlink() => {
            return Err(format!("{name:?} is a link, and a patch deletes only files").into());
        }
        ("delete", _) => None,
        _ => return Err(format!("`action` is {action:?}. Use one of {ACTIONS:?}").into()),
    };
    Ok(())
}
