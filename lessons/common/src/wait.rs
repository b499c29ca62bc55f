//! A thread that waits on a socket cannot look at a flag. So another thread waits on the socket,
//! and ours waits on a channel, which can time out.

use miniagent::{OnText, Result};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{thread, time::Duration};

/// How long we wait between two looks at the flag. A person does not notice so short a delay.
pub const PAUSE: Duration = Duration::from_millis(50);

enum News<T> {
    Text(String),
    Done(Result<T>),
}

/// Runs `call` on a thread of its own and passes its text on, until it ends or `check` fails.
/// `T` stands for whatever `call` returns: a model's reply, or a tool's text.
///
/// A call that is left behind runs on, so it must change nothing. It gets an `Err` when it next
/// offers text, and may offer `""` just to find that out.
pub fn interruptible<T: Send + Sync + 'static>(
    check: impl Fn() -> Result<()>,
    on_text: OnText,
    call: impl FnOnce(OnText) -> Result<T> + Send + 'static,
) -> Result<T> {
    check()?;

    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let result = call(&mut |text| Ok(sender.send(News::Text(text.to_string()))?));
        let _ = sender.send(News::Done(result)); // fails only if nobody is waiting any more
    })?;

    loop {
        match receiver.recv_timeout(PAUSE) {
            Ok(News::Done(result)) => return result,
            Ok(News::Text(text)) if !text.is_empty() => on_text(&text)?,
            Ok(News::Text(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err("the call panicked".into()),
        }
        check()?;
    }
}
