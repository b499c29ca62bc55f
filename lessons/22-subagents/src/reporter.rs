//! The hook inside each child. It applies the approval, keeps the child's record up to date, and
//! passes the news on.

use crate::child::{Progress, Watch};
use crate::state::Shared;
use lesson_common::StopFlag;
use lesson_jail::{Approval, NOBODY, is_refusal};
use miniagent::{Event, Hook, Result, Stop, ToolCall};
use std::sync::Arc;

pub(crate) struct Reporter {
    pub task_id: String,
    pub shared: Arc<Shared>,
    pub watch: Arc<Watch>,
    pub approval: Approval,
    pub stop: StopFlag,
    pub parent_stop: StopFlag,
}

impl Hook for Reporter {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        let verdict = self.approval.refuse(call, only_reads);
        // A child that was cancelled while it asked has not been refused.
        self.stop.check()?;

        let tool = call.function.name.clone();
        match &verdict {
            // The child's own answer may not mention a refusal, so we keep a record of it.
            Ok(Some(reason)) if reason == NOBODY => {
                self.shared.update(&self.task_id, |child| child.unasked.push(tool))?;
            }
            Ok(Some(reason)) if is_refusal(reason) => {
                self.shared.update(&self.task_id, |child| child.refused.push(tool))?;
            }
            // Ctrl-C at a child's question stops the parent too, as it does at any other moment.
            Err(error) if error.is::<Stop>() => self.parent_stop.stop(),
            _ => {}
        }
        verdict
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        self.approval.watch(event)?;
        let child = self.shared.update(&self.task_id, |child| match event {
            Event::Step(number) => child.steps = number,
            Event::Replied(reply) => child.usage += reply.usage.unwrap_or_default(),
            _ => {}
        })?;
        (self.watch)(&child, Progress::Event(event))
    }
}
