//! An Excel file. We never guess which row is the header. Every value comes with its row and
//! column, so a title, an empty row or an empty cell cannot shift anything.

mod area;
mod cells;
mod sheet;

use crate::file::{Archive, damaged, names_starting};
use crate::{Document, Place};
use area::{Area, column_name};
use calamine::{Reader, Sheet, SheetType, SheetVisible, Xlsx};
use lesson_common::args::optional_text;
use miniagent::{Result, Value, executor::clip};
use std::{io::Cursor, sync::Arc};

/// A row can repeat one stored text in thousands of cells, and so be far larger than its file.
const MAX_ROW_BYTES: usize = 10_000_000;

pub fn read(mut archive: Archive, args: &Value, document: &mut Document) -> Result<()> {
    if !names_starting(&archive, "xl/drawings/drawing").is_empty() {
        document.left_out.insert("charts, pictures or text boxes");
    }
    if !names_starting(&archive, "xl/comments").is_empty() {
        document.left_out.insert("comments");
    }

    let mut file = Xlsx::new(archive.clone().into_inner()).map_err(damaged)?;
    let mut sheets = file.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet); // a chart can be a sheet too

    let range = optional_text(args, "range")?.unwrap_or_default();
    // A range may name its sheet, as in `'March orders'!A3:D20`.
    let (name, range) = match range.rsplit_once('!') {
        Some((name, range)) => (name.trim_matches('\'').replace("''", "'"), range),
        None => (optional_text(args, "sheet")?.unwrap_or_default(), range.as_str()),
    };
    let chosen = choose(&sheets, &name)?;

    for sheet in sheets.iter().filter(|sheet| args.is_null() || sheet.name == chosen) {
        let look = sheet::look(&mut archive, &sheet.name)?;
        document.last = look.last_row as usize;
        let size =
            format!("Rows with values: {}. Last row: {}", look.rows_with_values, look.last_row);
        document.notes.push(format!("sheet {:?} of {}. {size}", sheet.name, names(&sheets)));
        read_rows(&mut file, &sheet.name, &look, Area::parse(range)?, document)?;
    }
    Ok(())
}

/// It goes cell by cell: as a grid, a sheet with one value in its far corner would fill memory.
fn read_rows(
    file: &mut Xlsx<Cursor<Arc<[u8]>>>,
    sheet: &str,
    look: &sheet::Look,
    area: Area,
    document: &mut Document,
) -> Result<()> {
    let mut cells = file.worksheet_cells_reader(sheet).map_err(damaged)?;
    let place = |row: u32| Place::Row { sheet: sheet.to_string(), row: row as usize };
    let mut current_row = 0;
    let mut line = String::new();
    for style in &look.styles {
        let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? else { break };
        let (row, column) = (cell.pos.0 + 1, cell.pos.1 + 1);
        let is_wanted = area.rows.contains(&row) && area.columns.contains(&column);
        if !is_wanted || (row as usize) < document.first {
            continue;
        }
        let row_has_ended = row != current_row && !line.is_empty();
        if row_has_ended && !document.add(place(current_row), std::mem::take(&mut line)) {
            return Ok(());
        }
        current_row = row;

        let text = cells::cell_text(&cell, cells.styles().get(*style), look.from_script);
        if !text.is_empty() {
            let border = if line.is_empty() { "" } else { " | " };
            let hidden = look.hidden_rows.contains(&row) || look.hidden_columns.contains(&column);
            let mark = if hidden { " (hidden)" } else { "" };
            line += &format!("{border}{}{mark}: {text}", column_name(column));
        }
        if line.len() > MAX_ROW_BYTES {
            return Err(format!("row {row} is too large. Give a narrower `range`").into());
        }
    }

    if !line.is_empty() {
        document.add(place(current_row), line);
    }
    Ok(())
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
