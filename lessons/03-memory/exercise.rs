//! Lesson 3: write a hook that edits each request. Check it with `cargo lesson check 3`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Hook, Message, Result, Role};

const REMOVED: &str = "(This old result was removed. Call the tool again if you need it.)";

/// A hook that makes each request shorter. It puts `REMOVED` in place of the text of each tool
/// result from before the latest question, unless that would make the result longer.
pub struct ShortenOldResults;

impl Hook for ShortenOldResults {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        // TODO: find the latest message from the user. Then shorten the results before it.
        Ok(())
    }
}

#[cfg(test)]
mod checks;
