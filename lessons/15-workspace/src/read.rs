//! `read_file`: a page of a file, with line numbers.

use crate::workspace::Workspace;
use lesson_common::files::{SAVE_AS_UTF8, read_text};
use lesson_common::paging::{page, part};
use miniagent::tool::{number_arg, text_arg};
use miniagent::tools::files::read::{LARGEST_FILE, check_is_text, plain_line_ends};
use miniagent::{Result, Value, executor::OUTPUT_CAP};

/// Bytes of a page that are set aside for the notes after a line that is cut.
const ROOM_FOR_NOTES: usize = 300;

pub fn read_file(workspace: &Workspace, args: &Value) -> Result<String> {
    let name = text_arg(args, "path")?;
    let path = workspace.jail.resolve(&name)?;
    if !path.is_file() {
        return workspace.core.find("read_file")?.call(args); // its error lists the right names
    }
    if check_is_text(&path).is_err() {
        let advice = match workspace.reads_documents {
            true => "Call read_document now, with the same `path`",
            false => "Tell the user that you cannot read it",
        };
        return Err(format!("{name} is not plain text. {advice}").into());
    }

    let read = read_text(&path, LARGEST_FILE);
    let (text, has_bad_bytes) = read.map_err(|error| format!("{name}: {error}"))?;
    if has_bad_bytes {
        return Err(format!("{name} is not UTF-8 text. {SAVE_AS_UTF8}").into());
    }
    if text.is_empty() {
        return Ok("(empty)".to_string());
    }

    let first = number_arg(args, "offset")?.unwrap_or(1).max(1);
    // Like lines, columns count from 1.
    let skipped = number_arg(args, "column")?.unwrap_or(1).saturating_sub(1);
    let room = workspace.cap.saturating_sub(ROOM_FOR_NOTES);
    let lines = (1..).zip(text.lines()).map(|(number, line)| {
        // A short line is always shown whole, since small models pass a `column` for no reason.
        let goes_on = number == first && line.len() > room;
        numbered(number, line, if goes_on { skipped } else { 0 }, room)
    });
    page(lines, args, workspace.cap)
}

/// Whether one call of `read_file` shows all of this text.
pub fn fits_one_page(text: &str) -> bool {
    let mut bytes = 0;
    for (number, line) in (1..).zip(plain_line_ends(text).lines()) {
        bytes += numbered(number, line, 0, usize::MAX).len() + 1;
    }
    bytes <= OUTPUT_CAP - ROOM_FOR_NOTES
}

/// At most `room` bytes of a line, starting `from` bytes in.
fn numbered(number: usize, line: &str, from: usize, room: usize) -> String {
    match part(line, from, room) {
        (shown, None) => format!("{number}| {shown}"),
        (shown, Some(next)) => {
            let column = next + 1;
            let advice = format!("For the rest of this line, use offset={number}, column={column}");
            format!("{number}| {shown}… [{advice}]")
        }
    }
}
