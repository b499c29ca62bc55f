//! Reading order. A table is read across, but two columns of prose are read one after the other.
//! Both have an empty strip down the page, which printers call a gutter.

use super::letters::{Phrase, width_in_letters};
use super::phrases::{Line, lines};
use std::collections::BTreeMap;
use std::ops::Range;

/// A column of prose is at least this many letters wide.
const PROSE_WIDTH: f32 = 18.0;
/// A table's row is rarely taller than this many lines.
const ROW_LINES: usize = 12;
/// The next row of a table starts within this many ems.
const ROW_STEP: f32 = 2.5;

/// The page as blocks of lines. Each block is read from the top down.
pub fn in_reading_order(phrases: Vec<Phrase>) -> Vec<Vec<Line>> {
    let lines = lines(phrases);
    let Some((gutter, band)) = find_columns(&lines) else { return vec![lines] };

    let above = lines[..band.start].concat();
    let below = lines[band.end..].concat();
    let (left, right) = lines[band].concat().into_iter().partition(|phrase| phrase.left < gutter);

    // Each part may have columns of its own.
    [above, left, right, below].into_iter().flat_map(in_reading_order).collect()
}

/// The gutter that runs between columns of prose for the most lines, and those lines.
fn find_columns(lines: &[Line]) -> Option<(f32, Range<usize>)> {
    let mut best: Option<(f32, Range<usize>)> = None;
    for gutter in shared_left_edges(lines) {
        let mut found =
            bands(lines, |line| !crosses(line, gutter) && !is_drawn_across(line, gutter));
        for band in &mut found {
            band.end -= lines_drawn_later(&lines[band.clone()], gutter);
        }
        found.retain(|band| are_columns(&lines[band.clone()], gutter));
        found.retain(|band| !is_row_of_a_table(lines, band, gutter));

        // A few programs draw prose straight across both columns. Then only the words can tell.
        for band in bands(lines, |line| !crosses(line, gutter)) {
            let (left, right) = sides(&lines[band.clone()], gutter);
            if is_drawn_from_the_top(&lines[band.clone()]) && is_prose(&left) && is_prose(&right) {
                found.push(band);
            }
        }
        found.retain(|band| !is_inside_a_grid(&lines[band.clone()]));

        for band in found {
            if best.as_ref().is_none_or(|(_, longest)| band.len() > longest.len()) {
                best = Some((gutter, band));
            }
        }
    }
    best
}

/// The places where a column might start: just left of where several phrases start.
fn shared_left_edges(lines: &[Line]) -> Vec<f32> {
    let mut counts = BTreeMap::new();
    for phrase in lines.iter().flatten() {
        *counts.entry(phrase.left.round() as i32).or_insert(0) += 1;
    }
    counts.retain(|_, count| *count >= 2);
    counts.into_keys().map(|left| left as f32 - 2.0).collect()
}

/// Each stretch of neighbouring lines that all pass the test.
fn bands(lines: &[Line], test: impl Fn(&Line) -> bool) -> Vec<Range<usize>> {
    let mut bands = Vec::new();
    let mut start = 0;
    for band in lines.split(|line| !test(line)) {
        bands.push(start..start + band.len());
        start += band.len() + 1;
    }
    bands.retain(|band| band.len() >= 2);
    bands
}

fn crosses(line: &Line, gutter: f32) -> bool {
    line.iter().any(|phrase| phrase.left < gutter && phrase.right > gutter)
}

/// Whether the file went straight from one side to the other, as it does in a table's row.
fn is_drawn_across(line: &Line, gutter: f32) -> bool {
    let first_on_right = line.partition_point(|phrase| phrase.left < gutter);
    if first_on_right == 0 || first_on_right == line.len() {
        return false;
    }
    line[first_on_right].order == line[first_on_right - 1].order + 1
}

/// Whether the file drew the lines one by one, and almost never went back up.
fn is_drawn_from_the_top(band: &[Line]) -> bool {
    let phrases = in_drawing_order(band);
    let steps_up = phrases.windows(2).filter(|pair| pair[1].y - pair[0].y > pair[0].size);
    steps_up.count() <= band.len() / 50
}

fn in_drawing_order(band: &[Line]) -> Vec<&Phrase> {
    let mut phrases: Vec<&Phrase> = band.iter().flatten().collect();
    phrases.sort_by_key(|phrase| phrase.order);
    phrases
}

/// One row with tall cells looks just like two columns. But another row is right next to it, and
/// has a cell that starts at the same gutter.
fn is_row_of_a_table(lines: &[Line], band: &Range<usize>, gutter: f32) -> bool {
    let is_next_row = |line: &Line, edge_of_band: &Line| {
        let is_near = (line[0].y - edge_of_band[0].y).abs() < ROW_STEP * line[0].size;
        let has_cell = line.iter().any(|phrase| (gutter..gutter + 4.0).contains(&phrase.left));
        is_near && has_cell && line[0].right < gutter && !crosses(line, gutter)
    };
    let above = lines[..band.start].last();
    let below = lines.get(band.end);
    band.len() <= ROW_LINES
        && (above.is_some_and(|line| is_next_row(line, &lines[band.start]))
            || below.is_some_and(|line| is_next_row(line, &lines[band.end - 1])))
}

/// A few lines with borders between their cells are rows, even if the cells hold prose.
fn is_inside_a_grid(band: &[Line]) -> bool {
    band.len() <= 2 * ROW_LINES && band.iter().flatten().all(|phrase| phrase.cell.is_some())
}

/// How many of the last lines were drawn after the right column. They follow both columns.
fn lines_drawn_later(band: &[Line], gutter: f32) -> usize {
    let on_right = band.iter().flatten().filter(|phrase| phrase.left >= gutter);
    let last_on_right = on_right.map(|phrase| phrase.order).max().unwrap_or(0);
    let is_later = |line: &&Line| line.iter().all(|phrase| phrase.order > last_on_right);
    if band.iter().flatten().any(|phrase| phrase.left < gutter && phrase.order < last_on_right) {
        return band.iter().rev().take_while(is_later).count();
    }
    0
}

/// Columns are drawn one after the other. Some tables are too, but they hold no prose.
fn are_columns(band: &[Line], gutter: f32) -> bool {
    let (left, right) = sides(band, gutter);
    // A price or a name beside a long description is a cell, and not a column.
    let is_cell = |side: &[&str]| side.len() < if is_wide_text(side) { 2 } else { 3 };
    if is_cell(&left) || is_cell(&right) {
        return false;
    }

    let phrases = in_drawing_order(band);
    let visits = phrases.chunk_by(|a, b| (a.left < gutter) == (b.left < gutter)).count();
    // A page number or a caption may be drawn at any time.
    if visits > 3 + band.len() / 10 {
        return false;
    }

    is_prose(&left) || is_prose(&right) || (is_wide_text(&left) && is_wide_text(&right))
}

fn is_wide_text(side: &[&str]) -> bool {
    side.iter().filter(|text| is_long(text)).count() * 2 > side.len()
}

/// The text of each line that is nearest to the gutter, on its left and on its right.
fn sides(band: &[Line], gutter: f32) -> (Vec<&str>, Vec<&str>) {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for line in band {
        let (before, after) = line.split_at(line.partition_point(|phrase| phrase.left < gutter));
        left.extend(before.last().map(|phrase| phrase.text.as_str()));
        right.extend(after.first().map(|phrase| phrase.text.as_str()));
    }
    (left, right)
}

fn is_long(text: &str) -> bool {
    text.chars().map(width_in_letters).sum::<f32>() >= PROSE_WIDTH
}

/// In prose, many lines start in the middle of a sentence. In a table, few cells do.
fn is_prose(side: &[&str]) -> bool {
    let mut flowing = 0;
    for text in side {
        let mid_sentence = text.starts_with(char::is_lowercase) && text.contains(' ');
        // Chinese and Japanese have no capitals, so we look for their punctuation.
        if is_long(text) && (mid_sentence || text.contains(['，', '。', '、'])) {
            flowing += 1;
        }
    }
    flowing >= 2 && flowing * 3 >= side.len()
}
