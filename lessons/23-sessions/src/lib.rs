//! Conversations that have names and outlive the program, and the agent that the course has built.
//!
//! - [`Session`] is an agent at work on one stored conversation. Start reading in `session.rs`.
//! - [`Parts`] builds that agent from the earlier lessons, in `assemble.rs`.
//! - [`Store`] is the database: sessions, their messages, their subagents and their logs.
//! - [`terminal`] is the program around them.

mod activity;
mod assemble;
mod claim;
mod database;
mod entries;
mod events;
mod how_far;
mod id;
mod messages;
mod notes;
mod parts;
mod read_document;
mod session;
mod spending;
mod stoppable;
mod store;
pub mod terminal;
mod toolset;
mod workspace;

pub use activity::{StoredChild, StoredEvent};
pub use entries::StoredEntry;
pub use events::{call_json, result_json, usage_json};
pub use how_far::how_far;
pub use id::SessionId;
pub use messages::StoredMessage;
pub use parts::Parts;
pub use session::Session;
pub use store::{Refusal, Store, Summary};
pub use workspace::unused_base_dir;
