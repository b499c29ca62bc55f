//! A server is busy, or the connection drops. The same request may work a moment later.

use super::fit::{is_too_long, mentions};
use crate::{Model, OnText, Reply, Request, Result, model::http::Failure};
use std::io::ErrorKind::{ConnectionRefused, InvalidData};
use std::{sync::Arc, thread, time::Duration};
use ureq::Error::{Io, StatusCode};

/// Three more tries are enough for a short fault, and too few to hide a long one.
const WAITS_IN_MILLISECONDS: [u64; 3] = [250, 500, 1000];
const LONGEST_WAIT_IN_SECONDS: u64 = 30;

/// These come with the status for "busy", but waiting does not help. `insufficient_quota`
/// is not one of them, because DashScope also says that about its limit for one minute.
const USED_UP: &str = "usage limit|insufficient balance|exceeded_current_quota|余额不足";

/// A function that tells the user why we are waiting. It gets a label and a line.
pub type Tell = Box<dyn Fn(&str, &str) + Send + Sync>;

pub struct Retry {
    pub model: Arc<dyn Model>,
    pub tell: Tell,
}

impl Model for Retry {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        retry(&self.tell, on_text, |on_text| self.model.chat(request, on_text))
    }
}

/// Calls `attempt` until it works, or until trying again cannot help.
/// `T` is whatever it returns: a reply here, and vectors in lesson 18.
pub fn retry<T>(tell: &Tell, on_text: OnText, attempt: impl Fn(OnText) -> Result<T>) -> Result<T> {
    for usual_wait in WAITS_IN_MILLISECONDS {
        // Words that the user has seen cannot be taken back, and a new try would differ.
        let mut shown = false;
        let result = attempt(&mut |text| {
            shown |= !text.is_empty();
            on_text(text)
        });

        // `downcast_ref` gives the error as a `Failure`, if it is one.
        let failure = result.as_ref().err().and_then(|error| error.downcast_ref::<Failure>());
        let Some(failure) = failure.filter(|failure| may_pass(failure) && !shown) else {
            return result;
        };

        // The server knows best how long to wait, but we do not wait for hours.
        let asked_for = failure.retry_after.map(|seconds| seconds.min(LONGEST_WAIT_IN_SECONDS));
        let wait = asked_for.map_or(usual_wait, |seconds| seconds * 1000);
        tell("Retry", &format!("{}. Trying again in {} s", failure.cause, wait as f64 / 1000.0));

        // We wait in short pieces. An empty text gets an error if the user has stopped the run.
        for _ in 0..wait / 50 {
            thread::sleep(Duration::from_millis(50));
            on_text("")?;
        }
    }

    // The last try. Its result stands, whatever it is.
    attempt(on_text)
}

/// 408 is a timeout, 429 is "too many requests", and 500 and up are the server's own faults.
fn may_pass(failure: &Failure) -> bool {
    let text = &failure.text;
    match &failure.cause {
        StatusCode(408 | 429 | 500..) => !mentions(text, USED_UP) && !is_too_long(text),
        // A dropped connection may pass. No server, or a bad certificate, will not.
        Io(error) => !matches!(error.kind(), ConnectionRefused | InvalidData),
        _ => false,
    }
}
