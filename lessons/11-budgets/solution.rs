//! Lesson 11's solution.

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
        let mut left = self.left.lock().unwrap();
        if *left == 0 {
            return Err(Stop("no calls are left".into()).into());
        }
        *left -= 1;
        drop(left);
        self.inner.chat(request, on_text)
    }
}

mod checks;
