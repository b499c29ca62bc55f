//! A long result, one page at a time. The executor would cut it anywhere and leave the model
//! stuck. A page ends between two lines, and says how to ask for the next.

use crate::args::optional_number;
use miniagent::{Result, Value, executor::clip};

/// Bytes set aside for the note at the foot of a page.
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

/// A page that is being filled.
pub struct Page {
    first: usize,
    limit: usize,
    room: usize,
    shown: Vec<String>,
    full: bool,
    /// Of all the lines so far, shown or not.
    total: usize,
}

impl Page {
    pub fn new(args: &Value, cap: usize) -> Result<Page> {
        let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
        let limit = optional_number(args, "limit")?.filter(|limit| *limit > 0);
        let (limit, room) = (limit.unwrap_or(usize::MAX), cap.saturating_sub(ROOM_FOR_NOTE));
        Ok(Page { first, limit, room, shown: Vec::new(), full: false, total: 0 })
    }

    pub fn push(&mut self, line: &str) {
        if self.skips(1) {
            return;
        }
        self.total += 1;
        // The first line is always taken, so that every page makes progress.
        let fits = line.len() < self.room && self.shown.len() < self.limit;
        if fits || self.shown.is_empty() {
            self.shown.push(clip(line, self.room));
            self.room = self.room.saturating_sub(line.len() + 1);
        }
        self.full = !fits;
    }

    /// If none of the next `count` lines would be shown, counts them, so they need not be made.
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
            return Err(format!("`offset` is {first}, but the last line is {total}").into());
        }
        let next = first + shown.len();
        if next <= total {
            let last = next - 1;
            shown.push(format!("[Lines {first}-{last} of {total}. For more, use offset={next}]"));
        }
        Ok(shown.join("\n"))
    }
}
