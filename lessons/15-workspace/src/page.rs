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
    let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
    let limit = optional_number(args, "limit")?.filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let room = cap.saturating_sub(ROOM_FOR_NOTE);

    let mut shown = Vec::new();
    let (mut total, mut bytes) = (0, 0);
    for line in lines {
        total += 1;
        if total < first {
            continue;
        }
        bytes += line.as_ref().len() + 1;
        // The first line is always taken, so that every page makes progress.
        if shown.is_empty() || (bytes <= room && shown.len() < limit) {
            shown.push(clip(line.as_ref(), room));
        }
    }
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
