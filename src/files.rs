//! Reading and writing text files without hanging, and without leaving half of one.

use crate::Result;
use std::{fs, io::Write, path::Path};

/// Looks before it reads, since a pipe would block for ever and a huge file would fill memory.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err("it is a folder, pipe or device, not a file".into()),
        file if file.len() > limit => Err(format!("it is too large: over {limit} bytes").into()),
        // Windows editors start a file with an invisible byte order mark.
        _ => Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_string()),
    }
}

/// Opens a file to add to its end, making it and its folders if need be.
pub fn append(path: &Path) -> Result<fs::File> {
    if path.exists() && !path.is_file() {
        return Err("it is a folder, pipe or device, not a file".into());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::File::options().create(true).append(true).open(path)?)
}

/// Writes beside the file and then renames, so a killed process leaves the old text or the new.
/// To survive a power cut as well, it would call `sync_all` before the rename.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // Opening it first fails if we may not write it, which a rename would not notice.
    let old = if path.exists() { Some(append(path)?.metadata()?) } else { None };
    let path = path.canonicalize().unwrap_or(path.to_path_buf()); // so that a link stays a link
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!(".{name}.draft"));
    let _ = fs::remove_file(&draft); // a killed run may have left one
    let mut file = append(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.write_all(text.as_bytes())?;
    Ok(fs::rename(draft, path)?)
}
