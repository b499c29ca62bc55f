//! A model asks for a sum or a file, and saves "the result" in the same reply.
//! But it wrote both calls before either ran, so the text to save is a guess.

use crate::{Event, Hook, Result, ToolCall};

#[derive(Default)]
pub struct ResultsFirst {
    /// Whether this reply has asked for something that the model has not seen yet.
    is_waiting: bool,
}

impl Hook for ResultsFirst {
    fn refuse(&mut self, call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        let name = call.function.name.as_str();
        self.is_waiting |= name == "calculator" || name == "read_file";

        if self.is_waiting && (name == "write_file" || name == "append_file") {
            return Ok(Some(format!(
                "not written yet. Now that you have the result above, call {name} again"
            )));
        }
        Ok(None)
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Replied(_) = event {
            self.is_waiting = false;
        }
        Ok(())
    }
}
