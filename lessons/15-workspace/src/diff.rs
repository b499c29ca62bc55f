//! A change as a unified diff, the form that git shows.

use miniagent::{executor::clip, tools::files::read::plain_line_ends};
use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices_deadline};
use std::time::{Duration, Instant};

/// Past this time a diff is still right, but may be longer than necessary.
const PATIENCE: Duration = Duration::from_secs(1);
/// Of a very long line, a diff shows this many unchanged bytes on each side of a change.
const NEARBY: usize = 200;

/// `None` means that there is no such file. `context` unchanged lines stand around each change.
pub fn unified(name: &str, before: Option<&str>, after: Option<&str>, context: usize) -> String {
    // A line break in a name must not look like a line of the diff.
    let name = name.replace(['\n', '\r'], "?");
    let old_name = if before.is_some() { &name } else { "/dev/null" };
    let new_name = if after.is_some() { &name } else { "/dev/null" };

    let (before, after) = shortened(before.unwrap_or_default(), after.unwrap_or_default());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&before, &after);
    let changes = diff.unified_diff().context_radius(context).to_string();
    format!("--- {old_name}\n+++ {new_name}\n{}", plain_line_ends(&changes))
}

/// A diff for the model, in at most `cap` bytes.
pub fn short(diff: &str, cap: usize) -> String {
    clip(diff.trim_end(), cap.saturating_sub(100))
}

/// Both texts, without the long stretches inside a line that are the same in both.
/// A minified file is one line, and a diff of whole lines would show all of it twice.
fn shortened(before: &str, after: &str) -> (String, String) {
    if before.lines().all(|line| line.len() <= 3 * NEARBY) {
        return (before.to_string(), after.to_string());
    }

    let deadline = Some(Instant::now() + PATIENCE);
    let (before, after) = (Vec::from_iter(before.chars()), Vec::from_iter(after.chars()));
    let (mut old, mut new) = (String::new(), String::new());
    for part in capture_diff_slices_deadline(Algorithm::Myers, &before, &after, deadline) {
        let (tag, old_range, new_range) = part.as_tag_tuple();
        if tag == DiffTag::Equal {
            let text = String::from_iter(&before[old_range]);
            let same: String = text.split_inclusive('\n').map(without_middle).collect();
            old += &same;
            new += &same;
        } else {
            old.extend(&before[old_range]);
            new.extend(&after[new_range]);
        }
    }
    (old, new)
}

fn without_middle(line: &str) -> String {
    if line.len() <= 3 * NEARBY {
        return line.to_string();
    }
    let start = line.ceil_char_boundary(NEARBY);
    let end = line.ceil_char_boundary(line.len() - NEARBY);
    format!("{}[… {} unchanged bytes …]{}", &line[..start], end - start, &line[end..])
}
