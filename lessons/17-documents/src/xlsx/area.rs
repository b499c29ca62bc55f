//! Which cells are wanted, such as `A3:D20`.

use miniagent::Result;
use std::ops::RangeInclusive;

/// The size of an Excel sheet.
const LAST_ROW: u32 = 1_048_576;
const LAST_COLUMN: u32 = 16_384;

/// A rectangle of cells. Rows and columns count from 1, and both ends are inside.
pub struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

impl Area {
    /// Takes what a spreadsheet takes: `B3`, `a3:d20`, `$A$3:$D$20`, `B:D`, `3:20` and `A3:D`.
    pub fn parse(text: &str) -> Result<Area> {
        let plain = text.replace(['$', ' '], "").replace('：', ":").to_uppercase();
        let plain = if plain == "ALL" { "" } else { &plain };
        let (start, end) = plain.split_once(':').unwrap_or((plain, plain));
        let (Some(start), Some(end)) = (corner(start), corner(end)) else {
            let advice = "Write it like A3:D20, B:D or 3:20, or leave it out to read every cell";
            return Err(format!("`range` is {text:?}. {advice}").into());
        };
        let (left, right) = (start.0.unwrap_or(1), end.0.unwrap_or(LAST_COLUMN));
        let (top, bottom) = (start.1.unwrap_or(1), end.1.unwrap_or(LAST_ROW));
        let rows = top.min(bottom)..=top.max(bottom);
        Ok(Area { rows, columns: left.min(right)..=left.max(right) })
    }
}

/// The column and the row in `B3`, either of which may be left out.
fn corner(text: &str) -> Option<(Option<u32>, Option<u32>)> {
    let digits = text.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    let letters = &text[..text.len() - digits.len()];
    if letters.len() > 3 {
        return None;
    }
    let mut column = 0;
    for letter in letters.bytes() {
        column = column * 26 + u32::from(letter - b'A' + 1);
    }
    let row = if digits.is_empty() { None } else { Some(digits.parse().ok()?) };
    if row == Some(0) || column > LAST_COLUMN {
        return None;
    }
    let column = if letters.is_empty() { None } else { Some(column) };
    Some((column, row))
}

/// 1 is `A`, 26 is `Z` and 27 is `AA`.
pub fn column_name(mut column: u32) -> String {
    let mut name = String::new();
    while column > 0 {
        name.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    name
}
