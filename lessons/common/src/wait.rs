//! A thread that waits on a socket cannot look at a flag. So another thread waits on the socket,
//! and ours waits on a channel, which can time out.

use crate::StopFlag;
use miniagent::{OnText, Result};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long we wait between two looks at the flag. A person does not notice so short a delay.
const PAUSE: Duration = Duration::from_millis(50);

/// How a wait on a channel ended.
#[derive(Debug, PartialEq)]
pub enum Waited<T> {
    Got(T),
    TimedOut,
    Stopped,
    /// Every sender is gone, so nothing will ever come.
    Closed,
}

/// Waits for the channel's next value, until `limit` has passed or `stop` is raised.
pub fn receive<T>(receiver: &Receiver<T>, stop: &StopFlag, limit: Duration) -> Waited<T> {
    let started = Instant::now();
    loop {
        if stop.is_stopped() {
            return Waited::Stopped;
        }

        let time_left = limit.saturating_sub(started.elapsed());
        match receiver.recv_timeout(time_left.min(PAUSE)) {
            Ok(value) => return Waited::Got(value),
            Err(RecvTimeoutError::Disconnected) => return Waited::Closed,
            Err(RecvTimeoutError::Timeout) if time_left <= PAUSE => return Waited::TimedOut,
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Runs `work` on a thread of its own. Returns `None` if it takes longer than `limit`, and the
/// flag's error after a stop. In both cases the thread runs on, so `work` must change nothing.
pub fn within<T: Send + 'static>(
    stop: &StopFlag,
    limit: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Option<T>> {
    stop.check()?;

    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let _ = sender.send(work()); // fails only if nobody is waiting any more
    })?;

    match receive(&receiver, stop, limit) {
        Waited::Got(result) => Ok(Some(result?)),
        Waited::TimedOut => Ok(None),
        Waited::Stopped => Err(crate::stop::interrupted()),
        Waited::Closed => Err("the call crashed. Try another way".into()),
    }
}

enum News<T> {
    Text(String),
    Done(Result<T>),
}

/// Runs `call` on a thread of its own and passes its text on, until it ends or `check` fails.
/// `T` stands for whatever `call` returns: a model's reply, or a tool's text.
///
/// A call that is left behind gets an `Err` when it next offers text. It may offer `""` just to
/// find that out.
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
            Err(RecvTimeoutError::Disconnected) => return Err("the model call panicked".into()),
        }
        check()?;
    }
}
