//! Which part is wanted: pages such as `1,4-6`, and cells such as `A3:D20`.

use miniagent::Result;
use std::collections::BTreeSet;

/// The size of an Excel sheet.
const LAST_ROW: u32 = 1_048_576;
const LAST_COLUMN: u32 = 16_384;

/// The pages in order, each once. A range may run past the end, since a model cannot know the
/// length before its first call.
pub fn pages(text: &str, count: usize) -> Result<Vec<usize>> {
    let plain = text.replace(['[', ']', '"'], "").replace('–', "-").replace(['，', ';'], ",");
    let advice = || format!("`pages` is {text:?}. Write it like 2 or 1,4-6, counting from 1");
    let mut pages = BTreeSet::new();
    for part in plain.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let part = if part.eq_ignore_ascii_case("all") { "1-" } else { part };
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let first: usize = first.trim().parse().map_err(|_| advice())?;
        let last = if last.is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
        let last = last.map_err(|_| advice())?;
        if first == 0 || first > last {
            return Err(advice().into());
        } else if first > count {
            return Err(format!("there is no page {first}. The last is page {count}").into());
        }
        pages.extend(first..=last.min(count));
    }
    Ok(if pages.is_empty() { (1..=count).collect() } else { pages.into_iter().collect() })
}

/// The other way: `[1, 4, 5, 6]` becomes `1,4-6`.
pub fn write_pages(pages: &[usize]) -> String {
    let mut parts = Vec::new();
    for run in pages.chunk_by(|page, next| page + 1 == *next) {
        match run {
            [first, .., last] => parts.push(format!("{first}-{last}")),
            _ => parts.push(run[0].to_string()),
        }
    }
    parts.join(",")
}

/// A rectangle of cells. Rows and columns count from 1, and both ends are inside.
#[derive(Clone, Copy)]
pub struct Area {
    pub top: u32,
    pub bottom: u32,
    pub left: u32,
    pub right: u32,
}

impl Area {
    pub const ALL: Area = Area { top: 1, bottom: LAST_ROW, left: 1, right: LAST_COLUMN };

    /// Takes what a spreadsheet takes: `B3`, `a3:d20`, `$A$3:$D$20`, `B:D`, `3:20` and `A3:D`.
    pub fn parse(text: &str) -> Result<Area> {
        let plain = text.replace(['$', ' '], "").replace('：', ":").to_uppercase();
        let (start, end) = plain.split_once(':').unwrap_or((&plain, &plain));
        let (Some(start), Some(end)) = (corner(start), corner(end)) else {
            return Err(format!("`range` is {text:?}. Write it like A3:D20, B:D or 3:20").into());
        };
        let (left, right) = (start.0.unwrap_or(1), end.0.unwrap_or(LAST_COLUMN));
        let (top, bottom) = (start.1.unwrap_or(1), end.1.unwrap_or(LAST_ROW));
        let (left, right) = (left.min(right), left.max(right));
        Ok(Area { top: top.min(bottom), bottom: top.max(bottom), left, right })
    }

    /// What is left of this area from `row` on, written as a range.
    pub fn starting_at(&self, row: u32) -> String {
        let (left, right) = (column_name(self.left), column_name(self.right));
        match (self.left, self.right) {
            (1, LAST_COLUMN) => format!("{row}:{}", self.bottom),
            _ => format!("{left}{row}:{right}{}", self.bottom),
        }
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
    (row != Some(0) && column <= LAST_COLUMN).then_some(((column > 0).then_some(column), row))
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
