//! Reading a user's file, and naming a new one.

use miniagent::{Result, files::check_is_file};
use std::{fs, path::Path, path::PathBuf};

pub const SAVE_AS_UTF8: &str = "Ask the user to save it as UTF-8 (in Excel, as \"CSV UTF-8\")";

/// Looks before it reads, since a pipe would block forever and a huge file would fill memory.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    check_is_file(path)?;
    if path.metadata()?.len() > limit {
        return Err(format!("too large: over {} MB. Split it into parts", limit / 1_000_000).into());
    }
    Ok(fs::read(path)?)
}

/// The text with `\n` after each line, and whether the file had bytes that are no text.
/// A byte order mark says if the file is UTF-16. With no mark, UTF-16 is full of zeros.
#[cfg(feature = "text")]
pub fn read_text(path: &Path, limit: u64) -> Result<(String, bool)> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err("binary, or UTF-16 that must be saved as UTF-8".into());
    }
    Ok((miniagent::tools::files::read::plain_line_ends(&text), has_bad_bytes))
}

/// The first of `START-1END`, `START-2END`… that is not yet in `folder`.
pub fn unused_path(folder: &Path, start: &str, end: &str) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(format!("{start}-{number}{end}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
