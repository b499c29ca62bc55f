//! What several lessons' libraries need, and no lesson teaches.
//!
//! - [`StopFlag`] asks a run to stop. [`wait`] has three ways to wait that notice the flag.
//! - `CtrlC` raises the flag from the keyboard. It needs the `ctrl-c` feature.
//! - [`command_line`] reads a program's options.
//! - [`args`] reads a tool's arguments, in the forms that models really send.
//! - [`paging`] cuts a long result into pages.
//! - [`marks`] writes struck-out and raised text as plain text.
//! - [`tokens`] estimates how many tokens a text has.
//! - [`events`] reads a stream of server-sent events.
//! - `walk` lists the files in a folder. It needs the `walk` feature.
//! - `process` starts another program, and ends all that the program started. It needs the
//!   `process` feature.

pub mod args;
pub mod command_line;
#[cfg(feature = "ctrl-c")]
mod ctrl_c;
pub mod events;
pub mod marks;
pub mod paging;
#[cfg(feature = "process")]
pub mod process;
mod reply;
mod stop;
pub mod tokens;
pub mod wait;
#[cfg(feature = "walk")]
pub mod walk;

#[cfg(feature = "ctrl-c")]
pub use ctrl_c::CtrlC;
pub use reply::first_json_object;
pub use stop::StopFlag;
pub use wait::interruptible;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if another thread panicked while it held the lock. One tool's panic must
/// not keep us from stopping a run or ending a command.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
