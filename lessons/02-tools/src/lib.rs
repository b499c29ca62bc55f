//! Two things that a model cannot do by itself: read a clock, and count.

mod current_time;
mod text_stats;

pub use {current_time::CurrentTime, text_stats::TextStats};

/// A new tool is a file like those two, and a line here.
pub fn add_tools(tools: &mut miniagent::Registry) {
    tools.add(CurrentTime);
    tools.add(TextStats);
}
