//! Lesson 11: ration the calls. Check it with `cargo lesson check 11`.
#![allow(dead_code, unused_imports)] // only until you use `left` and `Stop`

use miniagent::{Model, OnText, Reply, Request, Result, Stop};
use std::sync::{Arc, Mutex};

/// Some providers ration requests and not tokens. This lets only so many through.
struct Rationed {
    inner: Arc<dyn Model>,
    /// How many calls are left, for all the wrappers that share it.
    left: Arc<Mutex<u32>>,
}

impl Model for Rationed {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // TODO: if no calls are left, end the run with a `Stop` that says so. Otherwise take one.
        // Let go of the lock before you call the model, or everyone else waits for its reply.
        self.inner.chat(request, on_text)
    }
}

mod checks;
