//! `write_file`. The core refuses to write over a file that is longer than a page, since the model
//! may have seen only that page. Line numbers take room, so here a page holds less.

use crate::{read::fits_one_page, workspace::Workspace};
use miniagent::tools::files::{change, rewrite};
use miniagent::{Result, Value, tool::text_arg};

pub fn write_file(workspace: &Workspace, args: &Value) -> Result<String> {
    let name = text_arg(args, "path")?;
    let path = workspace.jail.resolve(&name)?;
    if !path.is_file() {
        return workspace.core.find("write_file")?.call(args);
    }
    let done = change::update(&workspace.jail, &path, |old| written(old, args))?;
    Ok(format!("{name}: {done}"))
}

pub fn written(old: &str, args: &Value) -> Result<String> {
    if !fits_one_page(old) {
        let problem = "it is longer than one page, so writing it whole would lose text";
        return Err(format!("{problem}. Use edit_file to change a part of it").into());
    }
    rewrite::written(old, args)
}
