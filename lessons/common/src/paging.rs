//! A long result, one page at a time. The executor would cut the result anywhere, even inside
//! a line. A page fits the executor's cap, and says how to ask for the next page.

use crate::args::optional_number;
use miniagent::{Result, Value, executor::clip};

/// Bytes set aside for the note at the bottom of a page.
const ROOM_FOR_NOTE: usize = 150;

/// The lines that the call's `offset` (counted from 1) and `limit` ask for, in at most `cap`
/// bytes: usually [`miniagent::executor::OUTPUT_CAP`]. A line longer than a page is clipped, and
/// no lines at all give an empty string.
pub fn page<Line: AsRef<str>>(
    lines: impl IntoIterator<Item = Line>,
    args: &Value,
    cap: usize,
) -> Result<String> {
    let mut page = Page::new(args, cap)?;
    for line in lines {
        page.push(line.as_ref());
    }
    page.finish()
}

/// For text that has no useful lines: about `room` bytes, starting `offset` bytes in.
pub fn page_of_text(text: &str, offset: usize, room: usize) -> Result<String> {
    let total = text.len();
    if offset > 0 && offset >= total {
        return Err(format!("the page has only {total} bytes. Use a smaller offset").into());
    }

    match part(text, offset, room) {
        (shown, None) => Ok(shown.to_string()),
        (shown, Some(next)) => {
            let left = total - next;
            Ok(format!("{shown}\n[{left} more bytes. For more, use offset={next}]"))
        }
    }
}

/// At most `room` bytes of `text` from byte `from`, and where the rest starts if there is more.
/// It never splits a character, and takes at least one, so that every call makes progress.
pub fn part(text: &str, from: usize, room: usize) -> (&str, Option<usize>) {
    let start = text.floor_char_boundary(from);
    let one_character = text.ceil_char_boundary(start + 1);
    let end = text.floor_char_boundary(start.saturating_add(room)).max(one_character);

    let next = if end < text.len() { Some(end) } else { None };
    (&text[start..end], next)
}

/// A page of lines that is being filled.
pub struct Page {
    /// The number of the first line to show.
    first: usize,
    max_lines: usize,
    bytes_left: usize,
    shown: Vec<String>,
    full: bool,
    /// How many lines there were so far, shown or not.
    total: usize,
}

impl Page {
    pub fn new(args: &Value, cap: usize) -> Result<Page> {
        let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
        let max_lines = match optional_number(args, "limit")? {
            None | Some(0) => usize::MAX,
            Some(limit) => limit,
        };
        let bytes_left = cap.saturating_sub(ROOM_FOR_NOTE);
        Ok(Page { first, max_lines, bytes_left, shown: Vec::new(), full: false, total: 0 })
    }

    pub fn push(&mut self, line: &str) {
        if self.skips(1) {
            return;
        }
        self.total += 1;

        // The first line is always taken, so that every page makes progress.
        let fits = line.len() < self.bytes_left && self.shown.len() < self.max_lines;
        if fits || self.shown.is_empty() {
            self.shown.push(clip(line, self.bytes_left));
            self.bytes_left = self.bytes_left.saturating_sub(line.len() + 1);
        }
        self.full = !fits;
    }

    /// If none of the next `count` lines would be shown, counts them and returns true.
    /// The caller then need not make those lines.
    pub fn skips(&mut self, count: usize) -> bool {
        let unwanted = self.full || self.total + count < self.first;
        if unwanted {
            self.total += count;
        }
        unwanted
    }

    pub fn finish(self) -> Result<String> {
        let Page { first, mut shown, total, .. } = self;
        if first > total.max(1) {
            let problem = format!("`offset` is {first}, but the last line is {total}");
            return Err(format!("{problem}. Call again without `offset`").into());
        }

        let next = first + shown.len();
        if next <= total {
            let last = next - 1;
            shown.push(format!("[Lines {first}-{last} of {total}. For more, use offset={next}]"));
        }
        Ok(shown.join("\n"))
    }
}
