//! From a file's bytes to text, or to an error that says why there is none.

use miniagent::Result;
use std::{fs, path::Path};

/// Files are read whole, and this is over a thousand pages.
pub const MAX_FILE_BYTES: u64 = 10_000_000;
/// The byte order mark: an invisible first character, which many Windows programs write.
pub const BOM: char = '\u{feff}';

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(format!("too large: over {MAX_FILE_BYTES} bytes. Use a smaller file").into());
    }
    Ok(())
}

/// Looks before it reads, since a pipe would block forever and a huge file would fill memory.
pub fn read_bytes(path: &Path, name: &str) -> Result<Vec<u8>> {
    if !path.exists() {
        return Err(format!("there is no file {name:?}. Use list_dir to see what there is").into());
    }
    if path.is_dir() {
        let advice = "Call again with a file's name as `path`, or use list_dir";
        return Err(format!("{name:?} is a folder. {advice}").into());
    }
    if !path.is_file() {
        return Err(format!("{name:?} is a pipe or a device. Try another file").into());
    }

    check_size(path.metadata()?.len()).map_err(|error| format!("{name:?} is {error}"))?;
    Ok(fs::read(path).map_err(|error| format!("cannot read {name:?}: {error}. Tell the user"))?)
}

/// The file's text without its byte order mark. The mark says if the file is UTF-16.
pub fn read_text(path: &Path, name: &str) -> Result<String> {
    let bytes = read_bytes(path, name)?;
    if let Some(tool) = document_reader(path) {
        let advice = format!("Call read_document or {tool} now, with the same `path`");
        return Err(format!("{name:?} is a document, not plain text. {advice}").into());
    }

    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(format!("{name:?} is binary, not text. Try another file").into());
    }
    if has_bad_bytes {
        return Err(format!("{name:?} is not UTF-8 text. Ask the user to save it as UTF-8").into());
    }
    Ok(text.into_owned())
}

/// Lesson 17's tool for this kind of file.
pub fn document_reader(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "pdf" => Some("read_pdf"),
        "docx" => Some("read_docx"),
        "xlsx" => Some("read_xlsx"),
        _ => None,
    }
}
