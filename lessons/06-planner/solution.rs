//! Lesson 6's solution.

use std::collections::VecDeque;

/// Works through `steps`, and returns whether it got to the end.
/// `do_step(&step)` says whether the step worked. `replan(&step)` takes the step that failed, and
/// gives a new plan for all that is left. It may be called at most `max_replans` times in all.
fn carry_out(
    mut steps: VecDeque<String>,
    max_replans: usize,
    mut do_step: impl FnMut(&str) -> bool,
    mut replan: impl FnMut(&str) -> VecDeque<String>,
) -> bool {
    let mut replans = 0;
    while let Some(step) = steps.pop_front() {
        if !do_step(&step) {
            if replans == max_replans {
                return false;
            }
            replans += 1;
            steps = replan(&step);
            if steps.is_empty() {
                return false;
            }
        }
    }
    true
}

mod checks;
