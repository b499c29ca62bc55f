//! A PDF holds no paragraphs or tables, only commands to draw some letters at a place. This library
//! rebuilds the text. Lesson 17 uses it and tests it, and no lesson teaches it.

mod columns;
mod letters;
mod phrases;
mod table;

use pdfboss_text::{Ruling, TextSpan};

/// Turned text is read apart from the rest, so a turned heading is no longer above its column.
const TURNED: &str = "[turned text, out of its place. It may hold a table's headings]";

/// The lines of a page in reading order, from its text and the straight lines that it draws.
pub fn lines(mut spans: Vec<TextSpan>, rulings: &[Ruling]) -> Vec<String> {
    letters::restore_spaces(&mut spans);

    let mut lines = Vec::new();
    for phrases in phrases::by_direction(&spans, rulings) {
        if !lines.is_empty() && !phrases.is_empty() {
            lines.push(TURNED.to_string());
        }
        for block in columns::in_reading_order(phrases) {
            lines.extend(table::write(&block));
        }
    }
    lines
}
