//! What stands between a stranger's file and the agent: limits on size and time, and a net for
//! panics.

use miniagent::{Error, Result};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, mpsc};
use std::{cell::Cell, fmt::Display, fs, path::Path, thread, time::Duration};

const MAX_FILE_BYTES: u64 = 100_000_000;
/// All three formats are compressed, so a small file can hold a thousand times its size.
pub const MAX_UNPACKED_BYTES: u64 = 250_000_000;
/// A parser calls itself for each level of nesting, and a thread's usual 2 MB is soon gone. Only
/// the part that is used takes any memory.
const STACK_BYTES: usize = 256 * 1024 * 1024;

/// Looks before it reads, since a pipe would block for ever and a huge file would fill memory.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if !path.try_exists()? {
        return Err("there is no such file. List the folder to find its name".into());
    }
    match fs::metadata(path)? {
        file if !file.is_file() => Err("it is a folder, pipe or device, not a file".into()),
        file if file.len() == 0 => Err("the file is empty".into()),
        file if file.len() > MAX_FILE_BYTES => Err(too_large("it is", MAX_FILE_BYTES)),
        _ => Ok(fs::read(path)?),
    }
}

pub fn too_large(what: &str, limit: u64) -> Error {
    format!("too large: {what} over {} MB. Ask for a part of it", limit / 1_000_000).into()
}

pub fn damaged(cause: impl Display) -> Error {
    format!("it is damaged ({cause}). Ask for a fresh copy").into()
}

/// Runs a parser on a thread of its own, and waits no longer than `limit`. Rust cannot kill a
/// thread, so one that is late is left behind, and runs until it ends or the program does.
pub fn within<T: Send + 'static>(
    limit: Duration,
    parse: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().stack_size(STACK_BYTES);
    reader.spawn(move || sender.send(without_panic(parse)).ok())?;
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        let advice = "It is damaged or too complex, so don't try again. Ask for a simpler copy";
        Err(format!("reading it timed out after {} s. {advice}", limit.as_secs()).into())
    })
}

thread_local! {
    /// Whether this thread is inside `without_panic`.
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs a parser that may panic, and turns the panic into an error.
pub fn without_panic<T>(parse: impl FnOnce() -> Result<T>) -> Result<T> {
    hush_caught_panics();
    let was_catching = CATCHING.replace(true);
    // The assertion is our promise not to use anything that the parser left half changed.
    let result = panic::catch_unwind(AssertUnwindSafe(parse));
    CATCHING.set(was_catching);
    result.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason");
        let message = miniagent::executor::clip(message, 100);
        Err(format!("it is damaged, or uses a feature that this reader lacks ({message})").into())
    })
}

/// Rust prints a panic before anyone can catch it, which looks like a crash. This keeps ours quiet,
/// and passes every other panic on to be printed as before.
fn hush_caught_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !CATCHING.get() {
                print(panic);
            }
        }));
    });
}
