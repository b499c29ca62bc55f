//! What the lessons' demos and tests share. No lesson's library depends on it.
//!
//! - [`Scripted`] plays the model, from replies made with [`say`] and [`call`].
//! - [`Server`] is a real HTTP server on this computer, for whatever must go over the wire.
//! - [`Lesson`] is a demo's command line, settings and scratch folder.

mod checkout;
mod history;
mod lesson;
mod response;
mod scripted;
mod server;

pub use checkout::root;
pub use history::{check_history, check_request};
pub use lesson::{Lesson, heading, offline_config, show_turn};
pub use response::Response;
pub use scripted::{Scripted, call, calls, say, with_usage};
pub use server::{Received, Server};
pub use tempfile::{TempDir, tempdir};
