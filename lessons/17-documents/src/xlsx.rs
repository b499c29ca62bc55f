//! `read_xlsx`. It never guesses which row is the header. Every value comes with its row and
//! column, so a title, an empty row or an empty cell cannot shift anything.

use crate::guard::damaged;
use crate::ranges::{Area, column_name};
use crate::{Document, Files, Place, cells::cell_text, office, output::Output};
use calamine::{Reader, Sheet, SheetType, SheetVisible, Xlsx};
use lesson_workspace::args::optional_text;
use miniagent::{Result, Tool, Value, executor::clip, json};
use std::{io::Cursor, path::Path};

/// A row can repeat one stored text in thousands of cells, and so be far larger than its file.
const MAX_ROW_BYTES: usize = 10_000_000;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub struct ReadXlsx(pub Files);

impl Tool for ReadXlsx {
    fn spec(&self) -> Value {
        json!({"name": "read_xlsx", "description": "Read an Excel sheet, and list the others.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string"},
                "sheet": {"type": "string", "description": "Its name. Default: the first"},
                "range": {"type": "string", "description": "Such as A3:D20. Default: all"},
                "skip": {"type": "integer", "description": "Only when a result says so"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        self.0.read(args, read_sheet)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn read_sheet(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let (mut book, sheets) = open(path)?;
    let range = optional_text(args, "range")?.unwrap_or_default();
    // A range may name its sheet, as in `'March orders'!A3:D20`.
    let (name, range) = match range.rsplit_once('!') {
        Some((name, range)) => (Some(name.trim_matches('\'').replace("''", "'")), range),
        None => (optional_text(args, "sheet")?, range.as_str()),
    };
    let sheet = choose(&sheets, &name.unwrap_or_default())?;
    let area = Area::parse(range)?;

    output.head = format!("[sheet {sheet:?} of {}]\n", names(&sheets));
    let mut next_row = None;
    each_row(&mut book, sheet, area, &mut |row, text| {
        next_row = (!output.add(&format!("[row {row}] "), &text)).then_some(row);
        Ok(next_row.is_none())
    })?;
    Ok(match next_row {
        Some(row) => {
            output.continue_with(&format!("sheet={sheet:?}, range=\"{}\"", area.starting_at(row)))
        }
        None => output.finish(),
    })
}

pub fn whole(path: &Path) -> Result<Document> {
    let (mut book, sheets) = open(path)?;
    let mut document = Document::default();
    for sheet in sheets {
        each_row(&mut book, &sheet.name, Area::ALL, &mut |row, text| {
            document.add(Place::Row { sheet: sheet.name.clone(), row: row as usize }, text)?;
            Ok(true)
        })?;
    }
    Ok(document)
}

/// The workbook, and those of its sheets that have cells: a chart can be a sheet too.
fn open(path: &Path) -> Result<(Workbook, Vec<Sheet>)> {
    let book = Xlsx::new(office::open(path, ".xlsx", "xl/")?.into_inner()).map_err(damaged)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    Ok((book, sheets))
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

/// Hands each row that has a value to `take`, until that returns false. It goes cell by cell: as a
/// grid, a sheet with one stray value in its far corner would fill the memory.
fn each_row(
    book: &mut Workbook,
    sheet: &str,
    area: Area,
    take: &mut dyn FnMut(u32, String) -> Result<bool>,
) -> Result<()> {
    let mut cells = book.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut current, mut line) = (0, String::new());
    while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
        let (row, column) = (cell.pos.0 + 1, cell.pos.1 + 1);
        if row > area.bottom {
            break;
        } else if row < area.top || column < area.left || column > area.right {
            continue;
        }
        if row != current && !line.is_empty() && !take(current, std::mem::take(&mut line))? {
            return Ok(());
        }
        current = row;
        let text = cell_text(&cell.value, cell.formula.as_deref());
        if !text.is_empty() {
            let edge = if line.is_empty() { "" } else { " | " };
            line += &format!("{edge}{}: {text}", column_name(column));
        }
        if line.len() > MAX_ROW_BYTES {
            return Err(format!("row {row} is too large. Give a `range` of fewer columns").into());
        }
    }
    if !line.is_empty() {
        take(current, line)?;
    }
    Ok(())
}
