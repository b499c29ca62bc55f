//! The server stops the model before its end, at a limit on length or at a filter.
//! A cut call may still be valid JSON, with half of a file's text in it.

use crate::{Event, Hook, Result, ToolCall};

pub(super) const WRITE_LESS: &str = "your reply was cut short at the length limit, so none of \
    its calls was run. Write less at a time: for a long file, write a part and then add the rest";

#[derive(Default)]
pub struct CutReplies {
    /// Whether the reply that we are working on was cut.
    is_cut: bool,
}

impl Hook for CutReplies {
    /// The loop shows a reply to `watch` before it asks here about the reply's calls.
    fn refuse(&mut self, _call: &ToolCall, _only_reads: bool) -> Result<Option<String>> {
        Ok(if self.is_cut { Some(WRITE_LESS.to_string()) } else { None })
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Replied(reply) => self.is_cut = reply.cut_short,
            Event::Finished(_) => self.is_cut = false,

            // An answer is stored alone, where calls are stored with their results.
            // Half an answer is kept, so that "go on" works. But the run is no success.
            Event::Committed([answer]) if self.is_cut => {
                let problem = "the answer was cut short by the server. It got as far as this";
                return Err(format!("{problem}:\n{}", answer.content).into());
            }
            _ => {}
        }
        Ok(())
    }
}
