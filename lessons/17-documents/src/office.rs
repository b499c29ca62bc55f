//! Word and Excel files are both zip archives of XML. This opens one, or says why it cannot.

use crate::guard::{MAX_UNPACKED_BYTES, damaged, read_bytes, too_large};
use miniagent::Result;
use std::io::{self, Cursor, Read};
use std::path::Path;
use zip::ZipArchive;

pub type Archive = ZipArchive<Cursor<Vec<u8>>>;

/// The first bytes of Office's older container, which also wraps any file that has a password.
const OLD_CONTAINER: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

/// `kind` is `.docx` or `.xlsx`, and `folder` is where that kind keeps its XML.
pub fn open(path: &Path, kind: &str, folder: &str) -> Result<Archive> {
    let bytes = read_bytes(path)?;
    let other_kind = format!("it is not a {kind} file. Use the tool for its kind, if there is one");
    if bytes.starts_with(&OLD_CONTAINER) {
        let mark: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        if bytes.windows(mark.len()).any(|window| window == mark) {
            return Err("it is encrypted. Ask for a copy with no password".into());
        }
        return Err(format!("it is in an old Office format. Ask for it saved as {kind}").into());
    }
    if !bytes.starts_with(b"PK") {
        return Err(other_kind.into());
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if !archive.file_names().flatten().any(|name| name.to_lowercase().starts_with(folder)) {
        return Err(other_kind.into());
    }
    check_contents(&mut archive)?;
    Ok(archive)
}

/// Unpacks everything once and keeps nothing. That tests each checksum, and each size, which is
/// otherwise only the file's own claim.
fn check_contents(archive: &mut Archive) -> Result<()> {
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let size = entry.size();
        room = room.checked_sub(size).ok_or(too_large("it unpacks to", MAX_UNPACKED_BYTES))?;
        if io::copy(&mut entry.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}
