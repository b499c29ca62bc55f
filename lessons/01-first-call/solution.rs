//! Lesson 1's solution.

use miniagent::{Model, OnText, Reply, Request, Result};
use std::sync::Arc;

/// A model made of two models. It asks `first`, and only if that fails, `second`.
pub struct Fallback {
    pub first: Arc<dyn Model>,
    pub second: Arc<dyn Model>,
}

impl Model for Fallback {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let first_error = match self.first.chat(request, on_text) {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };

        match self.second.chat(request, on_text) {
            Ok(reply) => Ok(reply),
            Err(error) => Err(format!("both models failed: {first_error}, and {error}").into()),
        }
    }
}

#[cfg(test)]
mod checks;
