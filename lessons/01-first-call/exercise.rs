//! Lesson 1: write a model that wraps two others. Check it with `cargo lesson check 1`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Model, OnText, Reply, Request, Result};
use std::sync::Arc;

/// A model made of two models. It asks `first`, and only if that fails, `second`.
pub struct Fallback {
    pub first: Arc<dyn Model>,
    pub second: Arc<dyn Model>,
}

impl Model for Fallback {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // TODO: if `first` fails, send the same request to `second`.
        // If both fail, return one error that holds the text of both errors.
        self.first.chat(request, on_text)
    }
}

#[cfg(test)]
mod checks;
