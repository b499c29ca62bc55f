//! What several lessons' libraries need, and no lesson teaches.
//!
//! - [`StopFlag`] asks a run to stop. [`interruptible`] lets it end a call that blocks.
//! - `CtrlC` raises the flag from the keyboard. It needs the `ctrl-c` feature.
//! - [`command_line`] reads a program's options.
//! - [`args`] reads a tool's arguments, in the forms that models really send.
//! - [`tool`] makes a tool of functions.
//! - [`paging`] cuts a long result into pages.
//! - [`marks`] writes code, and struck-out or raised text, as plain text.
//! - [`tokens`] estimates how many tokens a text has.
//! - [`events`] reads a stream of server-sent events.
//! - [`files`] reads a user's file. Its `read_text` needs the `text` feature.
//! - `walk` lists the files in a folder. It needs the `walk` feature.
//! - `process` starts another program, and ends all that the program started. It needs the
//!   `process` feature.

pub mod args;
pub mod command_line;
#[cfg(feature = "ctrl-c")]
mod ctrl_c;
pub mod events;
pub mod files;
pub mod marks;
pub mod paging;
#[cfg(feature = "process")]
pub mod process;
mod reply;
mod stop;
pub mod tokens;
pub mod tool;
mod wait;
#[cfg(feature = "walk")]
pub mod walk;

#[cfg(feature = "ctrl-c")]
pub use ctrl_c::CtrlC;
pub use reply::first_json_object;
pub use stop::StopFlag;
pub use wait::{PAUSE, interruptible};

use miniagent::Config;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if another thread panicked while it held the lock. One tool's panic must
/// not keep us from stopping a run or ending a command.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The entries of a setting that is a list, whatever a person has typed between them.
pub fn list_setting<'a>(config: &'a Config, name: &str) -> Vec<&'a str> {
    let entries = config.get(name).unwrap_or_default().split([',', ';', '，', '；']);
    entries.flat_map(str::split_whitespace).collect()
}
