//! Lesson 10: record every model call. Check it with `cargo lesson check 10`.
#![allow(dead_code, unused_imports)] // only until you use them

use lesson_tracing::{Entry, Trace};
use miniagent::{Model, OnText, Reply, Request, Result};
use std::{sync::Arc, time::Instant};

pub struct Recorded {
    pub inner: Arc<dyn Model>,
    pub trace: Trace,
}

impl Model for Recorded {
    /// Calls `inner` and returns its result unchanged. It writes two records with `trace.write`:
    /// an `Entry::Request`, and then an `Entry::Reply`, or an `Entry::NoReply` if the call failed.
    /// Their fields are in src/record.rs. Both carry one number from `trace.next_number()`.
    ///
    /// A call that never ends must still be in the trace.
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // TODO: this records nothing.
        self.inner.chat(request, on_text)
    }
}

#[cfg(test)]
mod checks;
