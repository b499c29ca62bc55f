//! Lesson 11: a limit on tokens. Check it with `cargo lesson check 11`.
#![allow(dead_code, unused_imports)] // only until you use them

use lesson_budgets::usage_of;
use miniagent::{Model, OnText, Reply, Request, Result, Stop};
use std::sync::{Arc, Mutex};

pub struct Limited {
    pub inner: Arc<dyn Model>,
    /// The most tokens, sent and received together.
    pub limit: u64,
    /// The tokens spent so far. Several agents may share this number.
    pub spent: Arc<Mutex<u64>>,
}

impl Model for Limited {
    /// Once the limit is reached, it ends the run with a `Stop` and does not call `inner`.
    /// Otherwise it calls `inner`, and adds the tokens of that call to `spent`.
    ///
    /// `usage_of(request, &reply)` gives a call's `prompt_tokens` and `completion_tokens`, even if
    /// the server reports none. Other agents must not have to wait while `inner` works.
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // TODO: this spends without a limit, and counts nothing.
        self.inner.chat(request, on_text)
    }
}

#[cfg(test)]
mod checks;
