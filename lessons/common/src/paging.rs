//! A long result, one page at a time. The executor would cut the result anywhere, even inside
//! a line. A page fits the executor's cap, and says how to ask for the next page.

use miniagent::{Result, Value, executor::clip, tool::number_arg};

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
    let first = number_arg(args, "offset")?.unwrap_or(1).max(1);
    let limit = number_arg(args, "limit")?.filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let mut room = cap.saturating_sub(ROOM_FOR_NOTE);
    let mut shown = Vec::new();
    let mut total = 0;

    for line in lines {
        total += 1;
        let line = line.as_ref();

        // The first line is always taken, so that every page makes progress.
        let is_next = total == first + shown.len() && shown.len() < limit;
        if is_next && (line.len() < room || shown.is_empty()) {
            shown.push(clip(line, room));
            room = room.saturating_sub(line.len() + 1);
        }
    }
    if first > total.max(1) {
        return Err(format!("the last line is {total}. Call again without `offset`").into());
    }

    let next = first + shown.len();
    if next <= total {
        let last = next - 1;
        shown.push(format!("[Lines {first}-{last} of {total}. For more, use offset={next}]"));
    }
    Ok(shown.join("\n"))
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
