//! The full agent behind an HTTP API, which API.md describes.
//!
//! The server is async and the agent blocks. They meet in two files, so read those first:
//!
//! - `live.rs` gives each run a thread of its own, and each session one run at a time.
//! - `run.rs` is the log that the thread writes and the connections read.
//!
//! `relay.rs` turns the loop's events into the API's, `guard.rs` decides who may call, and
//! `routes/` has the handlers. [`Server`] puts them together.

mod app;
mod error;
mod guard;
mod live;
mod options;
mod relay;
mod routes;
mod run;
mod server;
mod stand_in;

pub use app::{App, blocking};
pub use error::ApiError;
pub use options::{FLAGS, ModelSource, Options};
pub use server::Server;
pub use stand_in::stand_in;
