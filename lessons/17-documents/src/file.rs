//! Opens a file, or says why it cannot: it is missing, too large, encrypted or damaged.

use crate::xml::{self, Element};
use crate::{Document, Place};
use lesson_common::files::{SAVE_AS_UTF8, read_bytes, read_text};
use miniagent::{Error, Result};
use std::io::{self, Cursor, Read};
use std::{fmt::Display, path::Path, sync::Arc};
use zip::ZipArchive;

pub const ENCRYPTED: &str = "it is encrypted. Ask for a copy with no password";
pub const NO_TEXT: &str = "it has no text, so it is blank or scanned. A scan needs OCR first";
const MAX_FILE_BYTES: u64 = 100_000_000;
/// All three formats are compressed, so a small file can hold a thousand times its size.
pub const MAX_UNPACKED_BYTES: u64 = 250_000_000;
const TOO_LARGE: &str = "too large: it unpacks to over 250 MB. Ask for a part of it";
/// The first bytes of Office's older container, which also wraps any file that has a password.
const OLD_CONTAINER: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

/// Word and Excel files are both zip archives of XML.
pub type Archive = ZipArchive<Cursor<Arc<[u8]>>>;

pub enum Kind {
    Pdf(Vec<u8>),
    Word(Archive),
    Excel(Archive),
}

pub fn damaged(cause: impl Display) -> Error {
    format!("it is damaged ({cause}). Ask for a fresh copy").into()
}

/// The contents say which kind a file is. Its name is often wrong.
pub fn open(path: &Path) -> Result<Kind> {
    if !path.try_exists()? {
        return Err("there is no such file. List the folder to find its name".into());
    }
    let bytes = read_bytes(path, MAX_FILE_BYTES)?;
    if bytes.is_empty() {
        return Err(damaged("the file is empty"));
    } else if bytes.starts_with(&OLD_CONTAINER) {
        let mark: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        if bytes.windows(mark.len()).any(|window| window == mark) {
            return Err(ENCRYPTED.into());
        }
        return Err("it is in an old Office format. Ask for it saved as .docx or .xlsx".into());
    } else if bytes.starts_with(b"PK") {
        let mut archive = ZipArchive::new(Cursor::new(bytes.into())).map_err(damaged)?;
        check_contents(&mut archive)?;
        if !names_starting(&archive, "word/").is_empty() {
            return Ok(Kind::Word(archive));
        } else if !names_starting(&archive, "xl/").is_empty() {
            return Ok(Kind::Excel(archive));
        }
    } else if bytes.windows(5).take(1024).any(|window| window == b"%PDF-") {
        return Ok(Kind::Pdf(bytes));
    }
    Err("it is not a PDF, Word or Excel file. If it is text or CSV, read it as a text file".into())
}

pub fn read_lines(path: &Path, document: &mut Document) -> Result<()> {
    let (text, has_bad_bytes) = read_text(path, MAX_FILE_BYTES)?;
    if has_bad_bytes {
        return Err(format!("it is not UTF-8 text. {SAVE_AS_UTF8}").into());
    }

    for (index, line) in text.lines().enumerate() {
        if !document.add(Place::Line(index + 1), line.to_string()) {
            break;
        }
    }
    Ok(())
}

/// Unpacks everything once and keeps nothing. That tests each checksum and each claimed size.
fn check_contents(archive: &mut Archive) -> Result<()> {
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let size = entry.size();
        room = room.checked_sub(size).ok_or(TOO_LARGE)?;
        if io::copy(&mut entry.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

/// The names of the archive's parts that begin with `start`, sorted.
pub fn names_starting(archive: &Archive, start: &str) -> Vec<String> {
    let mut names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    names.retain(|name| name.to_lowercase().starts_with(start));
    names.sort();
    names
}

/// One XML part of the archive. A part that is not there gives an empty element.
pub fn xml_part(archive: &mut Archive, name: &str) -> Result<Element> {
    let Some(index) = archive.index_for_name(name) else { return Ok(Element::default()) };
    let text = io::read_to_string(archive.by_index(index).map_err(damaged)?).map_err(damaged)?;
    xml::parse(&text).map_err(damaged)
}
