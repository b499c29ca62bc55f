//! Lesson 22: deliver each result exactly once. Check it with `cargo lesson check 22`.

use lesson_subagents::Child;

/// Called before each of the parent's turns. Returns a line, `id: text`, for each child that has
/// something to report. The text is its answer, or its error if it failed.
fn take_results(children: &mut [Child]) -> Vec<String> {
    let mut lines = Vec::new();
    for child in children {
        // TODO: the parent hears every answer again on every turn, and never hears of a failure.
        // Use `child.delivered` and `child.error`. A child with neither an answer nor an error has
        // nothing to say yet.
        if let Some(text) = &child.final_content {
            lines.push(format!("{}: {text}", child.task_id));
        }
    }
    lines
}

mod checks;
