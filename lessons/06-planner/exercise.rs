//! Lesson 6: re-plan, but not for ever. Check it with `cargo lesson check 6`.
#![allow(unused)] // only until you fill the gap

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
    while let Some(step) = steps.pop_front() {
        if !do_step(&step) {
            // TODO: this gives up at once. Get a new plan, if you still may. An empty one means
            // that the planner sees no way, which is not success.
            return false;
        }
    }
    true
}

mod checks;
