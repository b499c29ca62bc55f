//! An open Excel file, read one row at a time.

use super::area::{Area, column_name};
use super::cells::cell_text;
use crate::file::{Archive, damaged, names_starting, open_archive, xml_part};
use calamine::{DataRef, Reader, Sheet, SheetType, Xlsx};
use miniagent::Result;
use std::{io::Cursor, path::Path};

/// A row can repeat one stored text in thousands of cells, and so be far larger than its file.
const MAX_ROW_BYTES: usize = 10_000_000;

pub struct Workbook {
    file: Xlsx<Cursor<Vec<u8>>>,
    /// Only the sheets that have cells: a chart can be a sheet too.
    pub sheets: Vec<Sheet>,
    pub left_out: Vec<String>,
    from_script: bool,
}

impl Workbook {
    pub fn open(path: &Path) -> Result<Workbook> {
        let mut archive = open_archive(path, ".xlsx", "xl/")?;
        let left_out = left_out(&mut archive)?;

        // A script asks the next spreadsheet that opens the file to calculate every formula.
        let mut from_script = false;
        for settings in xml_part(&mut archive, "xl/workbook.xml")?.find_all("calcPr") {
            from_script |= matches!(settings.attribute("fullCalcOnLoad"), "1" | "true");
        }

        let file = Xlsx::new(archive.into_inner()).map_err(damaged)?;
        let mut sheets = file.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        Ok(Workbook { file, sheets, left_out, from_script })
    }

    /// How many rows have a value, and the number of the last one. The size that the file itself
    /// states is often wrong.
    pub fn count_rows(&mut self, sheet: &str) -> Result<(usize, u32)> {
        let mut cells = self.file.worksheet_cells_reader(sheet).map_err(damaged)?;
        let (mut count, mut last) = (0, 0);
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            let row = cell.pos.0 + 1;
            if row != last && (cell.value != DataRef::Empty || cell.formula.is_some()) {
                count += 1;
                last = row;
            }
        }
        Ok((count, last))
    }

    /// Gives each row that has a value to `take`, until `take` returns false. It goes cell by
    /// cell: as a grid, a sheet with one stray value in its far corner would fill the memory.
    pub fn each_row(
        &mut self,
        sheet: &str,
        area: Area,
        mut take: impl FnMut(u32, String) -> Result<bool>,
    ) -> Result<()> {
        let mut cells = self.file.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut current_row = 0;
        let mut line = String::new();
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            let (row, column) = (cell.pos.0 + 1, cell.pos.1 + 1);
            if !area.holds(row, column) {
                continue;
            }
            if row != current_row && !line.is_empty() {
                let wants_more = take(current_row, std::mem::take(&mut line))?;
                if !wants_more {
                    return Ok(());
                }
            }
            current_row = row;

            let text = cell_text(&cell.value, cell.formula.as_deref(), self.from_script);
            if !text.is_empty() {
                let border = if line.is_empty() { "" } else { " | " };
                line += &format!("{border}{}: {text}", column_name(column));
            }
            if line.len() > MAX_ROW_BYTES {
                return Err(format!("row {row} is too large. Give a narrower `range`").into());
            }
        }

        if !line.is_empty() {
            take(current_row, line)?;
        }
        Ok(())
    }
}

/// What a person would see in this file, and the model will not.
fn left_out(archive: &mut Archive) -> Result<Vec<String>> {
    let mut left_out = Vec::new();
    if !names_starting(archive, "xl/drawings/drawing").is_empty() {
        left_out.push("charts, pictures or text boxes".to_string());
    }
    if !names_starting(archive, "xl/comments").is_empty() {
        left_out.push("comments".to_string());
    }

    // Formats 9 and 10 are Excel's own percentages. A file can define more.
    let styles = xml_part(archive, "xl/styles.xml")?;
    let mut percent_ids = vec!["9", "10"];
    for format in styles.find_all("numFmt") {
        if format.attribute("formatCode").contains('%') {
            percent_ids.push(format.attribute("numFmtId"));
        }
    }
    let mut in_use = styles.find_all("cellXfs").into_iter().flat_map(|list| &list.children);
    if in_use.any(|style| percent_ids.contains(&style.attribute("numFmtId"))) {
        left_out.push("percent signs, so a percentage appears as a fraction of 1".to_string());
    }
    Ok(left_out)
}
