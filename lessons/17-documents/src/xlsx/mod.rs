//! `read_xlsx`. It never guesses which row is the header. Every value comes with its row and
//! column, so a title, an empty row or an empty cell cannot shift anything.

mod area;
mod cells;
mod workbook;

use crate::reader::{Format, Output};
use crate::{Document, Place, document::left_out_note};
use area::Area;
use calamine::{Sheet, SheetVisible};
use lesson_common::args::optional_text;
use miniagent::{Result, Value, executor::clip, json};
use std::path::Path;
use workbook::Workbook;

pub const FORMAT: Format = Format { spec, read };

fn spec() -> Value {
    json!({"name": "read_xlsx", "description": "Read an Excel (.xlsx) file.",
        "parameters": {"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string"},
            "sheet": {"type": "string", "description": "Leave out for the first sheet"},
            "range": {"type": "string", "description": "Leave out for all cells"},
            "skip": {"type": "integer", "description": "Only when a result says so"}}}})
}

fn read(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let mut book = Workbook::open(path)?;
    let range = optional_text(args, "range")?.unwrap_or_default();
    // A range may name its sheet, as in `'March orders'!A3:D20`.
    let (name, range) = match range.rsplit_once('!') {
        Some((name, range)) => (Some(name.trim_matches('\'').replace("''", "'")), range),
        None => (optional_text(args, "sheet")?, range.as_str()),
    };
    let sheet = choose(&book.sheets, &name.unwrap_or_default())?.to_string();
    let area = Area::parse(range)?;

    let (count, last) = book.count_rows(&sheet)?;
    let size = format!("Rows with values: {count}. Last row: {last}");
    output.note(&format!("sheet {sheet:?} of {}. {size}", names(&book.sheets)));
    if let Some(note) = left_out_note(&book.left_out) {
        output.note(&note);
    }

    let mut next_row = None;
    book.each_row(&sheet, area, |row, text| {
        let added = output.add(&format!("[row {row}] "), &text);
        if !added {
            next_row = Some(row);
        }
        Ok(added)
    })?;

    let Some(row) = next_row else { return Ok(output.finish()) };
    Ok(output.continue_with(&format!("sheet={sheet:?}, range=\"{}\"", area.starting_at(row))))
}

pub fn whole(path: &Path) -> Result<Document> {
    let mut book = Workbook::open(path)?;
    let mut document = Document::default();
    for sheet in book.sheets.clone() {
        book.each_row(&sheet.name, Area::ALL, |row, text| {
            document.add(Place::Row { sheet: sheet.name.clone(), row: row as usize }, text)?;
            Ok(true)
        })?;
    }
    document.left_out = book.left_out;
    Ok(document)
}

/// By name in any letter case, or else by number. With no name, the first that a person would see.
fn choose<'a>(sheets: &'a [Sheet], name: &str) -> Result<&'a str> {
    let plain = |name: &str| name.trim().to_lowercase();
    let exact = sheets.iter().find(|sheet| sheet.name == name);
    let alike = sheets.iter().find(|sheet| plain(&sheet.name) == plain(name));
    let other = match name.trim().parse::<usize>() {
        Ok(number) => number.checked_sub(1).and_then(|index| sheets.get(index)),
        Err(_) if name.trim().is_empty() => {
            sheets.iter().find(|sheet| sheet.visible == SheetVisible::Visible).or(sheets.first())
        }
        Err(_) => None,
    };
    let missing = || format!("no sheet is named {name:?}. Use one of {}", names(sheets));
    Ok(&exact.or(alike).or(other).ok_or_else(missing)?.name)
}

fn names(sheets: &[Sheet]) -> String {
    let mut names = Vec::new();
    for sheet in sheets {
        let hidden = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        names.push(format!("{:?}{hidden}", sheet.name));
    }
    clip(&names.join(", "), 1000)
}
