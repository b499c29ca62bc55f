//! From scattered letters to phrases and lines. A phrase is text with no wide gap in it: a line of
//! a paragraph, or a table's cell. Distances here are in ems, where one em is the font's size.

use super::letters::{Phrase, is_wide, pieces, plain};
use lesson_common::marks;
use pdfboss_core::{Matrix, Rect};
use pdfboss_text::{Ruling, TextSpan};

/// A wider gap is a space.
const WORD_GAP: f32 = 0.15;
/// A wider gap ends the phrase.
const CELL_GAP: f32 = 0.8;
/// Between two numbers with no space drawn, this much is enough to end it.
const NUMBER_GAP: f32 = 0.2;
/// The widest space in a line that was stretched to reach the margin.
const JUSTIFIED_GAP: f32 = 3.0;
/// Text that is raised or lowered by less than this is still on the same line.
const SAME_LINE: f32 = 0.5;

/// From left to right.
pub type Line = Vec<Phrase>;

/// The page's phrases, in one group for each direction of writing, with the largest group first.
/// Each group is turned upright, so a landscape page needs no special care after this.
pub fn by_direction(spans: &[TextSpan], rulings: &[Ruling]) -> Vec<Vec<Phrase>> {
    let mut groups = Vec::new();
    for angle in [0, 90, 180, 270] {
        let turn = Matrix::rotate_deg(-angle as f32);
        let mut borders = Vec::new();
        for Ruling { start, end, .. } in rulings {
            let border = Rect { x0: start.x, y0: start.y, x1: end.x, y1: end.y }.transform(turn);
            if border.height() > border.width() {
                borders.push(border);
            }
        }

        let mut phrases = Vec::new();
        for span in spans {
            // Chinese or Japanese in vertical lines runs the same way as text turned by 270°.
            let direction = if span.vertical { 270 } else { span.rotate };
            if direction == angle {
                for piece in pieces(span, turn) {
                    add(&mut phrases, piece, span.strikethrough, &borders);
                }
            }
        }

        let mut phrases = join_justified(&phrases);
        for (order, phrase) in phrases.iter_mut().enumerate() {
            phrase.order = order;
            phrase.text = plain(&phrase.text);
            phrase.cell = cell_of(phrase, &borders);
        }
        groups.push(phrases);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// Counts the upright borders on the phrase's left. `None` if the phrase is not in a grid.
fn cell_of(phrase: &Phrase, borders: &[Rect]) -> Option<usize> {
    let beside = borders.iter().filter(|border| (border.y0..border.y1).contains(&phrase.y));
    let mut places: Vec<f32> = beside.map(|border| border.x0).collect();
    places.sort_by(f32::total_cmp);
    // Two lines that are close together are one border.
    places.dedup_by(|next, place| *next - *place < phrase.size);

    let on_left = places.iter().filter(|place| **place < phrase.right).count();
    // A frame around two columns of prose has three borders, so a grid needs four.
    let is_in_grid = places.len() >= 4 && on_left > 0 && on_left < places.len();
    if is_in_grid { Some(on_left) } else { None }
}

/// Adds a piece to the phrase that was drawn last, or starts a new phrase with it.
fn add(phrases: &mut Vec<Phrase>, piece: Phrase, struck_out: bool, borders: &[Rect]) {
    let is_space = piece.text.trim().is_empty();
    if !phrases.last().is_some_and(|open| continues(open, &piece, borders)) {
        if is_space {
            return;
        }
        phrases.push(Phrase { text: String::new(), right: piece.left, ..piece });
    }
    let Some(open) = phrases.last_mut() else { return };

    // A footnote starts with its raised number, which must not join a number that follows.
    let is_raised = open.size < 0.9 * piece.size && open.y - piece.y > 0.2 * piece.size;
    let after_footnote_number = is_raised && open.text.chars().all(char::is_numeric);
    let after_gap = piece.left - open.right > WORD_GAP * open.size.max(piece.size);
    if is_space || after_gap || after_footnote_number {
        open.text += " ";
    }
    if is_space {
        return; // a space draws nothing, so the phrase is no wider
    }

    let is_small = piece.size < 0.9 * open.size;
    let rise = (piece.y - open.y) / open.size;
    if struck_out {
        marks::strike(&mut open.text, &piece.text);
    } else if is_small && rise > 0.2 && !piece.text.starts_with(char::is_alphabetic) {
        marks::raise(&mut open.text, &piece.text);
    } else if is_small && rise < -0.1 {
        marks::lower(&mut open.text, &piece.text);
    } else {
        open.text += &piece.text;
    }

    open.right = open.right.max(piece.right);
    if piece.size > open.size {
        (open.y, open.size) = (piece.y, piece.size);
    }
}

fn continues(open: &Phrase, piece: &Phrase, borders: &[Rect]) -> bool {
    let size = open.size.max(piece.size);
    let gap = piece.left - open.right;
    let is_between = |border: &Rect| {
        (open.right..=piece.left).contains(&border.x0) && (border.y0..border.y1).contains(&piece.y)
    };
    let two_numbers =
        open.text.ends_with(char::is_numeric) && piece.text.starts_with(char::is_numeric);
    let widest = if two_numbers { NUMBER_GAP } else { CELL_GAP };

    (piece.y - open.y).abs() < SAME_LINE * size
        && (-CELL_GAP..widest).contains(&(gap / size))
        && (gap < WORD_GAP * size || !borders.iter().any(is_between))
}

/// A justified line can have spaces as wide as a table's gaps. But its spaces are all the same,
/// and most of its words start with a small letter.
fn join_justified(phrases: &[Phrase]) -> Vec<Phrase> {
    let gap = |a: &Phrase, b: &Phrase| (b.left - a.right) / a.size;
    let mut joined = Vec::new();
    for run in phrases.chunk_by(|a, b| a.y == b.y && (0.0..JUSTIFIED_GAP).contains(&gap(a, b))) {
        let gaps: Vec<f32> = run.windows(2).map(|pair| gap(&pair[0], &pair[1])).collect();
        let even = gaps.iter().all(|gap| (gap - gaps[0]).abs() < 0.3 && *gap >= CELL_GAP);
        let could_be_two_cells = gaps.len() == 1 && gaps[0] > 1.1;
        let small = run.iter().filter(|phrase| phrase.text.starts_with(char::is_lowercase));

        if even && !could_be_two_cells && small.count() * 2 > run.len() {
            let words: Vec<&str> = run.iter().map(|phrase| phrase.text.as_str()).collect();
            let right = run[run.len() - 1].right;
            joined.push(Phrase { text: words.join(" "), right, ..run[0] });
        } else {
            joined.extend_from_slice(run);
        }
    }
    joined
}

/// Sorts phrases into lines, from the top down.
pub fn lines(mut phrases: Vec<Phrase>) -> Vec<Line> {
    phrases.sort_by(|a, b| b.y.total_cmp(&a.y));
    let mut lines: Vec<Line> = Vec::new();
    for phrase in phrases {
        match lines.last_mut() {
            Some(line) if line[0].y - phrase.y < SAME_LINE * phrase.size.min(line[0].size) => {
                line.push(phrase);
            }
            _ => lines.push(vec![phrase]),
        }
    }

    for line in &mut lines {
        line.sort_by(|a, b| a.left.total_cmp(&b.left));
        line.dedup_by(absorb);
    }
    lines
}

/// Joins two neighbours that are really one phrase. Returns whether it did.
fn absorb(next: &mut Phrase, phrase: &mut Phrase) -> bool {
    let near = WORD_GAP * phrase.size;
    // Some programs make bold text by drawing it twice.
    if next.text == phrase.text && next.left - phrase.left < near {
        return true;
    }

    let touches = (next.left - phrase.right).abs() <= near;
    let was_drawn_later = touches && next.order != phrase.order + 1;
    if !was_drawn_later && !is_spread_heading(phrase, next) {
        return false;
    }
    phrase.text += &next.text;
    phrase.right = next.right;
    true
}

/// A Chinese heading is often spread across its cell, one character at a time: `金   额`.
fn is_spread_heading(phrase: &Phrase, next: &Phrase) -> bool {
    let same_cell = phrase.cell.is_some() && phrase.cell == next.cell;
    let all_wide = phrase.text.chars().chain(next.text.chars()).all(is_wide);
    same_cell && all_wide && next.text.chars().count() == 1
}
