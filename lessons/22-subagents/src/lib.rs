//! A subagent is a second agent, on a thread of its own, that the first one reaches through tools.
//! It does the reading, and only its answer enters the parent's conversation.
//!
//! - [`Child`] is what is known about one subagent.
//! - [`Subagents`] starts children, waits for them and cancels them.
//! - [`Subagents::attach`] gives a parent the five tools.
//! - [`Subagents::turn`] and [`Subagents::resume`] bring in the results that nobody waited for.

mod child;
mod delivery;
mod pool;
mod tools;
mod worker;

pub use child::{Child, Phase, Progress, stop_reason};
pub use delivery::is_notice;
pub use pool::{Inheritance, MAX_RUNNING, Subagents};
