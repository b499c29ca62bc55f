//! Where a session works: in a folder that the user chose, or else in one of its own.

use crate::{SessionId, Store};
use miniagent::{Jail, Result};
use std::path::Path;

impl Store {
    /// The same store, but each session that it creates works in `folder`, which must exist.
    pub fn with_workspace(mut self, folder: &Path) -> Result<Store> {
        self.new_workspace = Some(absolute(folder)?);
        Ok(self)
    }

    /// From now on, this session works in `folder`, which must exist. No file is moved.
    pub fn set_workspace(&self, id: &SessionId, folder: &Path) -> Result<()> {
        self.summary(id)?;
        let _claim = self.claim(id)?;
        let sql = "UPDATE sessions SET workspace = ? WHERE id = ?";
        self.connection().execute(sql, [absolute(folder)?.as_str(), id.as_str()])?;
        Ok(())
    }

    /// The folder that the user chose for the session, or else `workspaces/<id>`.
    pub fn workspace(&self, id: &SessionId) -> Result<Jail> {
        let Some(folder) = self.summary(id)?.workspace else {
            return Jail::new(&self.folder().join("workspaces").join(id.key()));
        };
        // `Jail::new` would make an empty folder, and hide that the project has moved.
        if !folder.is_dir() {
            let problem = format!("session {id} works in {}, which is gone", folder.display());
            let advice =
                format!("Put it back, or in a terminal use --session {id} --workspace DIR");
            return Err(format!("{problem}. {advice}").into());
        }
        Jail::new(&folder)
    }
}

/// The one spelling of a folder that the database stores.
fn absolute(folder: &Path) -> Result<String> {
    let refuse = |why: &str| format!("cannot work in {}: {why}", folder.display());
    if !folder.is_dir() {
        return Err(refuse("it is not a folder. Give --workspace a folder that exists").into());
    }
    let path = dunce::canonicalize(folder)?;
    let text = path.to_str().ok_or_else(|| refuse("its path is not UTF-8"))?;
    Ok(text.to_string())
}
