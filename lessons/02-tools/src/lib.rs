//! Two things that a model cannot do by itself: read a clock, and count.
//!
//! A new tool is one file and two lines: a `mod` line here, and a line in `add_tools`.

mod current_time;
mod text_stats;

/// Adds this lesson's tools to an agent's registry.
pub fn add_tools(tools: &mut miniagent::Registry) {
    tools.add(current_time::CurrentTime);
    tools.add(text_stats::TextStats);
}

// These lines are optional. They let another crate take one tool without the rest.
pub use current_time::CurrentTime;
pub use text_stats::TextStats;
