//! Reading any text file, and writing the agent's own files, such as its memory.
//! Those hold whole conversations, so only their owner may read them.

use crate::Result;
use std::fs::{self, DirBuilder, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// The byte order mark: an invisible first character, which Windows programs write.
pub const BOM: char = '\u{feff}';

const NOT_UTF8: &str = "it is not UTF-8 text. Save it as UTF-8 (in Excel, as \"CSV UTF-8\")";

/// A file's text, without its byte order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    check_is_file(path)?;
    Ok(text_from(File::open(path)?, limit)?.trim_start_matches(BOM).to_string())
}

/// We look before we open, because opening a pipe can wait without end.
pub fn check_is_file(path: &Path) -> Result<()> {
    if !fs::metadata(path)?.is_file() {
        return Err("it is a folder, pipe or device, not a file".into());
    }
    Ok(())
}

/// All the text from `source`, exactly. It stops at `limit` bytes, so memory cannot fill up.
pub fn text_from(source: impl Read, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(format!("it is too large: the limit is {} MB", limit as f64 / 1e6).into());
    }

    // English in UTF-16 passes for UTF-8, with a zero after each letter.
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(NOT_UTF8.into()),
    }
}

/// Opens a file of our own, to add to its end or to lock it.
/// It makes the file and its folders if they are missing.
pub fn append(path: &Path) -> Result<File> {
    let mut folder = DirBuilder::new();
    let mut file = File::options();

    // `#[cfg(unix)]` leaves this block out on Windows, where a user's folders are private.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    folder.recursive(true).create(path.parent().unwrap_or(path))?;

    // Windows cannot lock a file that is open only for appending, so we ask to read too.
    let file = file.create(true).append(true).read(true).open(path)?;
    check_is_file(path)?;
    Ok(file)
}

/// Replaces a file of our own. It writes a draft and renames that, so a killed program
/// leaves the old text or the new. Two programs must not do this to one file at once.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // Following a link keeps it a link.
    let path = real_path(path);
    let draft = hidden_beside(&path, "draft");

    // A rename would not notice that the user has protected the file.
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err("it is read-only".into());
    }

    // A run that was killed may have left its draft.
    let _ = fs::remove_file(&draft);
    append(&draft)?.write_all(text.as_bytes())?;
    Ok(fs::rename(draft, path)?)
}

/// `.memory.json.lock`, from `memory.json` and `lock`. The jail refuses such a name.
pub fn hidden_beside(path: &Path, ending: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    path.with_file_name(format!(".{}.{ending}", name.display()))
}

/// The full path, with its links followed. The file need not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), _, _) => real,
        (_, Some(folder), Some(name)) => real_path(folder).join(name),
        _ => path,
    }
}
