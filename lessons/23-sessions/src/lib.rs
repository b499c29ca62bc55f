//! Conversations that have names and outlive the program, and the agent that the course has built.
//!
//! - [`Store`] is the database: sessions, their messages, their subagents and their events.
//! - [`Parts`] assembles the full agent from the earlier lessons. Start reading there.
//! - [`Session`] is that agent, working on one stored conversation.

mod activity;
mod assemble;
mod database;
mod id;
mod messages;
mod recorder;
mod session;
mod stoppable;
mod store;

pub use activity::{StoredChild, StoredEvent};
pub use assemble::Parts;
pub use id::SessionId;
pub use messages::StoredMessage;
pub use recorder::{call_json, result_json, usage_json};
pub use session::Session;
pub use store::{Refusal, Store, Summary};
