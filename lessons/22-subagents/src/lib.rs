//! A subagent is a second agent, on a thread of its own, that the first one reaches through tools.
//! It does the reading, and only its answer enters the parent's conversation.
//!
//! - [`Subagents`] starts children and waits for them. Start reading there, in `subagents.rs`.
//! - [`Subagents::attach`] gives a parent the five tools.
//! - [`Subagents::turn`] and [`Subagents::resume`] bring in the results that nobody waited for.
//! - [`Child`] is what is known about one subagent.

mod child;
mod control;
mod delivery;
mod folder;
mod reporter;
mod state;
mod subagents;
mod tools;

pub use child::{Child, Phase, Progress, stop_reason};
pub use delivery::{is_from_subagents, is_notice, notice_message};
pub use folder::Place;
pub use subagents::{Inheritance, MAX_RUNNING, Subagents};
