//! The full agent behind an HTTP API, which API.md describes.
//!
//! The server is async and the agent blocks. They meet in two files, so read those first:
//!
//! - `live.rs` gives each run a thread of its own, and each session one run at a time.
//! - `run.rs` is the log that the thread writes and the connections read.
//!
//! The lesson's page names each of the other files. [`Server`] puts them together.

mod app;
mod call_state;
mod error;
mod guard;
mod history;
mod journal;
mod live;
mod options;
mod paths;
mod questions;
mod relay;
mod restart;
mod routes;
mod run;
mod server;
mod stand_in;
mod token;
mod turn;
mod views;

use app::App;
pub use app::blocking;
pub use error::ApiError;
pub use options::{FLAGS, ModelSource, Options, with_user_settings};
pub use server::Server;
