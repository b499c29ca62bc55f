//! Lesson 11's solution.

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
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // The `*` copies the number, so the lock is free again at the end of this line.
        let spent = *self.spent.lock().unwrap();
        if spent >= self.limit {
            return Err(Stop(format!("spent {spent} tokens of {}", self.limit)).into());
        }

        let reply = self.inner.chat(request, on_text)?;

        let usage = usage_of(request, &reply);
        *self.spent.lock().unwrap() += usage.prompt_tokens + usage.completion_tokens;
        Ok(reply)
    }
}

#[cfg(test)]
mod checks;
