//! A model that hands over its text as it arrives, and all that it takes to stop a run.
//!
//! - [`Streaming`] is the model. It reads events (`events.rs`), joins them into one reply
//!   (`draft.rs`), and keeps thinking off the screen (`thinking.rs`).
//! - [`StopFlag`] asks a run to stop, and [`interruptible`] makes a slow call listen.
//! - [`Screen`] and [`CtrlC`] are the terminal's side.

mod ctrl_c;
mod draft;
mod events;
mod model;
mod screen;
mod thinking;

pub use lesson_common::{StopFlag, interruptible};
pub use {ctrl_c::CtrlC, model::Streaming, screen::Screen};
