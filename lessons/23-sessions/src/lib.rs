//! Conversations that have names and outlive the program, and the agent that the course has built.
//!
//! - [`Session`] is an agent at work on one stored conversation. Start reading in `session.rs`.
//! - [`Parts`] builds that agent from the earlier lessons, in `assemble.rs`.
//! - [`Store`] is the database: sessions, their messages, their subagents and their log.
//! - [`terminal`] is the program around them.

mod activity;
mod assemble;
mod claim;
mod database;
mod events;
mod id;
mod log;
mod messages;
mod notes;
mod parts;
mod session;
mod spending;
mod store;
pub mod terminal;
mod toolset;
mod undo;
mod unfinished;
mod workspace;

pub use activity::StoredChild;
pub use claim::Claim;
pub use events::{call_json, result_json, usage_json};
pub use id::{Refusal, SessionId};
pub use log::StoredEvent;
pub use messages::StoredMessage;
pub use parts::Parts;
pub use session::Session;
pub use store::{Store, Summary};
