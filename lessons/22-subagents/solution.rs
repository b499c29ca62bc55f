//! Lesson 22's solution.

use lesson_subagents::Child;

/// Called before each of the parent's turns. Returns a line, `id: text`, for each child that has
/// something to report. The text is its answer, or its error if it failed.
fn take_results(children: &mut [Child]) -> Vec<String> {
    let mut lines = Vec::new();
    for child in children {
        if child.delivered {
            continue;
        }
        if let Some(text) = child.final_content.as_ref().or(child.error.as_ref()) {
            lines.push(format!("{}: {text}", child.task_id));
            child.delivered = true;
        }
    }
    lines
}

mod checks;
