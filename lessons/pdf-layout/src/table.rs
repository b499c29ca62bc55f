//! Writes lines as text. Where lines have several phrases, each phrase stays in its own column.

use super::{letters::Phrase, phrases::Line};

/// A step down of more than this many ems ends a table.
const TABLE_GAP: f32 = 4.0;
/// A heading this many ems to the side of a column can still belong to it.
const STRAY_GAP: f32 = 0.5;
/// A longer cell does not widen its column, or one cell could fill the result with spaces.
const MAX_PADDING: usize = 40;
/// Far more than fits on a page. It limits the empty cells that scattered letters could cause.
const MAX_COLUMNS: usize = 100;

struct Column<'a> {
    /// The first phrase that was put here. It says where the column is.
    anchor: &'a Phrase,
    /// The edges of all its phrases together.
    left: f32,
    right: f32,
    /// One for each row.
    cells: Vec<&'a str>,
}

pub fn write(mut lines: &[Line]) -> Vec<String> {
    let mut written = Vec::new();
    while !lines.is_empty() {
        let (table, rest) = lines.split_at(table_length(lines));
        match columns(table) {
            Some(columns) => written.extend(rows(&columns, table.len())),
            None => written.extend(table.iter().map(without_columns)),
        }
        lines = rest;
    }
    written
}

fn without_columns(line: &Line) -> String {
    let texts: Vec<&str> = line.iter().map(|phrase| phrase.text.as_str()).collect();
    texts.join("  ")
}

/// How many of the first lines belong to one table. An ordinary line is a table of one cell.
fn table_length(lines: &[Line]) -> usize {
    let mut last_row = &lines[0];
    let mut length = 1;
    for index in 1..lines.len() {
        let line = &lines[index];
        let step = lines[index - 1][0].y - line[0].y;
        if last_row.len() < 2 || step > TABLE_GAP * line[0].size {
            break;
        }

        if starts_new_table(line, &lines[..index]) {
            break;
        } else if line.len() > 1 {
            last_row = line;
            length = index + 1;
        } else if line[0].left > last_row[0].right {
            length = index + 1; // a cell's second line, or a total
        } else if line[0].right > last_row[1].left && line[0].right > lines[0][1].left {
            break; // a paragraph
        }
    }
    length
}

/// Headings straight after numbers, and more of them than the table above has columns.
fn starts_new_table(line: &Line, above: &[Line]) -> bool {
    let has_digits = |line: &Line| line.iter().any(|phrase| phrase.text.contains(char::is_numeric));
    let is_wider = above.iter().all(|row| row.len() < line.len());
    is_wider && !has_digits(line) && above.last().is_some_and(has_digits)
}

/// Puts each phrase in a column that it overlaps, or else in a new column.
fn columns(table: &[Line]) -> Option<Vec<Column<'_>>> {
    let mut phrases = Vec::new();
    for (row, line) in table.iter().enumerate() {
        phrases.extend(line.iter().map(|phrase| (row, phrase)));
    }
    // The narrowest go first, since a wide phrase may lie across several columns.
    phrases.sort_by(|(_, a), (_, b)| (a.right - a.left).total_cmp(&(b.right - b.left)));

    let mut columns: Vec<Column> = Vec::new();
    for (row, phrase) in phrases {
        let free = columns.iter_mut().filter(|column| column.cells[row].is_empty());
        let overlapping = free.filter(|column| overlap(column.anchor, phrase));
        let error = |column: &Column| misalignment(column.anchor, phrase);
        if let Some(column) = overlapping.min_by(|a, b| error(a).total_cmp(&error(b))) {
            column.cells[row] = &phrase.text;
            column.left = column.left.min(phrase.left);
            column.right = column.right.max(phrase.right);
        } else if columns.len() < MAX_COLUMNS {
            let mut cells = vec![""; table.len()];
            cells[row] = &phrase.text;
            columns.push(Column { anchor: phrase, left: phrase.left, right: phrase.right, cells });
        } else {
            return None;
        }
    }

    columns.sort_by(|a, b| a.anchor.left.total_cmp(&b.anchor.left));
    Some(without_strays(with_headings_moved(columns)))
}

fn overlap(a: &Phrase, b: &Phrase) -> bool {
    a.left < b.right && b.left < a.right
}

/// The cells of a column line up on their left edge, their right edge or their centre.
fn misalignment(a: &Phrase, b: &Phrase) -> f32 {
    let (left, right) = (a.left - b.left, a.right - b.right);
    let centre = (left + right) / 2.0;
    left.abs().min(right.abs()).min(centre.abs())
}

/// A centred heading may not overlap its short values at all. If the headings and the columns of
/// values are equally many, they belong together in order. Otherwise we do not guess.
fn with_headings_moved(mut columns: Vec<Column>) -> Vec<Column> {
    let has_values = |column: &Column| column.cells[1..].iter().any(|cell| !cell.is_empty());
    let mut headings = Vec::new();
    for column in columns.iter().filter(|column| !column.cells[0].is_empty()) {
        if !has_values(column) && column.cells[0].contains(char::is_numeric) {
            return columns; // the first row holds amounts, and an amount must never move
        }
        headings.push(column.cells[0]);
    }

    if headings.len() == columns.iter().filter(|column| has_values(column)).count() {
        columns.retain(has_values);
        for (column, heading) in columns.iter_mut().zip(headings) {
            column.cells[0] = heading;
        }
    }
    columns
}

/// A heading that missed its values makes a column of its own. This joins it to its neighbour.
fn without_strays(columns: Vec<Column>) -> Vec<Column> {
    let mut kept: Vec<Column> = Vec::new();
    for mut column in columns {
        match kept.last_mut() {
            Some(last) if is_stray(&column, last) => fill(last, &column),
            Some(last) if is_stray(last, &column) => {
                fill(&mut column, last);
                *last = column;
            }
            _ => kept.push(column),
        }
    }
    kept
}

/// Whether `column` is just a few words, which touch `neighbour` and fit in its empty cells.
fn is_stray(column: &Column, neighbour: &Column) -> bool {
    let count = |column: &Column| column.cells.iter().filter(|cell| !cell.is_empty()).count();
    let gap = (column.left - neighbour.right).max(neighbour.left - column.right);
    let mut rows = column.cells.iter().zip(&neighbour.cells);
    let fits = rows.all(|(cell, other)| cell.is_empty() || other.is_empty());
    let has_amount = column.cells.iter().any(|cell| cell.contains(char::is_numeric));

    fits && !has_amount
        && gap < STRAY_GAP * column.anchor.size
        && count(column) * 3 <= count(neighbour)
}

fn fill<'a>(column: &mut Column<'a>, stray: &Column<'a>) {
    for (cell, word) in column.cells.iter_mut().zip(&stray.cells) {
        if cell.is_empty() {
            *cell = word;
        }
    }
}

/// Models count borders better than spaces, so a table with an empty cell gets borders.
fn rows(columns: &[Column], count: usize) -> Vec<String> {
    let has_holes = columns.iter().any(|column| column.cells.contains(&""));
    let with_borders = has_holes && columns.len() > 2;

    let mut rows = vec![String::new(); count];
    for column in columns {
        let longest = column.cells.iter().map(|cell| cell.chars().count()).max();
        let width = longest.unwrap_or(0).min(MAX_PADDING);
        for (row, cell) in rows.iter_mut().zip(&column.cells) {
            if with_borders {
                *row += &format!("| {:width$} ", cell.replace('|', "\\|"));
            } else {
                *row += &format!("{cell:width$}  ");
            }
        }
    }

    for row in &mut rows {
        *row = if with_borders { format!("{row}|") } else { row.trim_end().to_string() };
    }
    rows
}
