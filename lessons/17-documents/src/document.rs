//! A whole file of any kind, as pieces of text that each know their place.

use crate::{docx, file, pdf, reader::guarded, xlsx};
use miniagent::Result;
use std::{path::Path, time::Duration};

/// Enough for a long book, even in a debug build.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// About ten thousand full pages.
const MAX_TEXT_BYTES: usize = 50_000_000;
/// Even an empty line takes memory. An Excel sheet holds about half this many rows.
const MAX_PIECES: usize = 2_000_000;

/// Where a piece is, as a person would look for it. Everything counts from 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    Line(usize),
    Page(usize),
    /// As `read_docx` counts them: empty paragraphs don't count, and each row of a table does.
    Paragraph(usize),
    Row {
        sheet: String,
        row: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    pub pieces: Vec<Piece>,
    /// What could not be read, such as one scanned page among typed ones.
    pub gaps: Vec<String>,
    /// What this reader always leaves out, if the file has it: pictures, for example.
    pub left_out: Vec<String>,
    bytes: usize,
}

impl Document {
    pub(crate) fn add(&mut self, place: Place, text: String) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > MAX_TEXT_BYTES {
            return Err(file::too_large("its text is", MAX_TEXT_BYTES as u64));
        } else if self.pieces.len() >= MAX_PIECES {
            return Err(format!("too large: over {MAX_PIECES} lines. Ask for a part of it").into());
        }
        self.pieces.push(Piece { place, text });
        Ok(())
    }
}

/// The note for the model, if anything was left out.
pub(crate) fn left_out_note(left_out: &[String]) -> Option<String> {
    if left_out.is_empty() {
        return None;
    }
    Some(format!("Left out: {}", left_out.join("; ")))
}

/// Reads a .pdf, .docx or .xlsx file, and any other as text. It opens whatever path it is
/// given, so put a model's path through the jail first. It gives up after ten minutes.
pub fn read(path: &Path) -> Result<Document> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let whole = match extension.as_str() {
        "pdf" => pdf::whole,
        "docx" => docx::whole,
        "xlsx" | "xlsm" => xlsx::whole,
        _ => return plain_text(path),
    };
    let path = path.to_path_buf();
    guarded(TIME_LIMIT, move || whole(&path))
}

/// All the text of a file that [`read`] takes. Sheets are named, and notes come at the end.
pub fn text_of(path: &Path) -> Result<String> {
    let document = read(path)?;
    let mut lines = Vec::new();
    let mut last_sheet = None;
    for Piece { place, text } in document.pieces {
        if let Place::Row { sheet, .. } = place
            && last_sheet.as_ref() != Some(&sheet)
        {
            lines.push(format!("[sheet {sheet}]"));
            last_sheet = Some(sheet);
        }
        lines.push(text);
    }
    for note in document.gaps.into_iter().chain(left_out_note(&document.left_out)) {
        lines.push(format!("[{note}]"));
    }
    Ok(lines.join("\n"))
}

fn plain_text(path: &Path) -> Result<Document> {
    let bytes = file::read_bytes(path)?;
    // This also reads UTF-16, which starts with a byte order mark.
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if has_bad_bytes || text.contains('\0') {
        return Err("it is not UTF-8 text. Ask for it saved as UTF-8".into());
    }

    // Old Mac programs, and one of Excel's CSV formats, end each line with a bare CR.
    let text = if text.contains('\n') { text.to_string() } else { text.replace('\r', "\n") };
    let mut document = Document::default();
    for (index, line) in text.lines().enumerate() {
        document.add(Place::Line(index + 1), line.to_string())?;
    }
    Ok(document)
}

/// Text for a table's cell. A line is a row, and a `|` in the text must not look like a border.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
