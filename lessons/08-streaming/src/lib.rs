//! A model that gives its text as it arrives, and the parts that stop a run.
//!
//! - [`Streaming`] is the model. The idea, which is to join a stream into one reply, is in
//!   `stream.rs`.
//! - [`StopFlag`] asks a run to stop.
//! - [`Screen`] and [`CtrlC`] are the terminal's side.

mod merge;
mod model;
mod screen;
mod stream;
mod thinking;

pub use lesson_common::{CtrlC, StopFlag};
pub use {model::Streaming, screen::Screen};
