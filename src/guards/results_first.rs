//! A model asks for a sum or a file, and saves "the result" in the same reply.
//! But it wrote both calls before either ran, so the text to save is a guess.
//!
//! We end the reply before that call. The model then sees the result, and calls again.
//! A refusal works less well: a small model copies its own guess from the history.

use crate::{Model, OnText, Reply, Request, Result};
use std::sync::Arc;

pub struct ResultsFirst(pub Arc<dyn Model>);

impl Model for ResultsFirst {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut reply = self.0.chat(request, on_text)?;

        // The two flags say what this reply has asked for, and the model has not seen yet.
        // `position` finds the first call for which the closure is true.
        let mut has_read = false;
        let mut has_calculated = false;
        let guess = reply.message.tool_calls.iter().position(|call| {
            let name = call.function.name.as_str();
            has_read |= name == "read_file";
            has_calculated |= name == "calculator";
            match name {
                "write_file" | "append_file" | "edit_file" => has_read || has_calculated,
                // The numbers of a sum may be in the file too.
                "calculator" => has_read,
                _ => false,
            }
        });

        // The later calls go too, because they may depend on the guess. With no guess, all stay.
        reply.message.tool_calls.truncate(guess.unwrap_or(usize::MAX));
        Ok(reply)
    }
}
